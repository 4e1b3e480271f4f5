#include "site/site_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/option_names.h"
#include "fetch/private_address.h"
#include "render/plain_page.h"
#include "web/addresses/wrappers.h"

namespace webkind {

SiteSource::SiteSource(std::unique_ptr<SiteRows> rows, const SiteTask& task,
                       std::shared_ptr<const PageSupply> supply, Options options)
    : rows_(std::move(rows)),
      task_(&task),
      supply_(std::move(supply)),
      options_(std::move(options)) {
  if (supply_ && supply_->store()) stored_.emplace(supply_->store());
}

bool SiteSource::next_page(Item& item, std::optional<WantedPage>& wanted) {
  have_rows_ended_ = have_rows_ended_ || !rows_->next(item);
  has_read_row_ = has_read_row_ || !have_rows_ended_;
  has_passed_over_ = !have_rows_ended_ && !take_row(item, wanted);
  return !have_rows_ended_ || next_earlier_site(item);
}

bool SiteSource::take_row(Item& item, std::optional<WantedPage>& wanted) {
  const RowOrigin origin = rows_->origin_of_last();
  const bool is_logged = origin == RowOrigin::logged;
  has_read_log_ = has_read_log_ || is_logged;
  // A site's record must not say who first asked for it.
  if (is_logged && !options_.gives_each_row) item = {.url = item.url, .fault = item.fault};
  if (item.fault) return true;
  const bool has_page = !std::holds_alternative<std::monostate>(item.content);
  auto parsed = parse_url(item.url);
  auto* url = std::get_if<Url>(&parsed);
  if (auto within = url == nullptr ? std::nullopt : unwrap(*url);
      within && !within->targets.empty()) {
    *url = std::move(within->targets.front());
    item.url = url->text();
  }
  // A log has lines about no site at all, such as those of reverse look-ups.
  if (is_logged && !options_.gives_each_row && (url == nullptr || url->host().ends_with(".arpa")))
    return false;
  if (url == nullptr && !(has_page && item.url.empty())) {
    item.fault = std::get<Fault>(std::move(parsed));
    return true;
  }

  SiteName name = url == nullptr ? SiteName() : name_of_row(*url, item, origin);
  Item page{.url = item.url, .content = item.content, .name = item.name};
  item.url = url == nullptr ? item.name : name.text;
  const auto [known, is_new] = sites_.try_emplace(name.text);
  if (!is_new && url != nullptr && !options_.gives_each_row) return false;
  item.site = is_new || has_page ? std::make_shared<Site>(std::move(name)) : known->second;
  if (is_new && options_.gives_each_row) known->second = item.site;
  if (has_page) {
    item.site->reading.pages.push_back(std::move(page));
  } else if (auto request = is_new ? provide(*item.site, origin) : std::nullopt) {
    wanted = {.request = std::move(*request)};
  }
  return true;
}

// A host that has an entry of its own in a table is a site of its own, whatever it is called.
SiteName SiteSource::name_of_row(const Url& url, const Item& row, RowOrigin origin) {
  SiteName name = SiteName::of(url, row.url, origin == RowOrigin::logged);
  if (origin != RowOrigin::logged) return name;
  if (const auto seen = sites_of_machines_.find(name.text); seen != sites_of_machines_.end())
    return seen->second;
  auto parent = name.without_machine_labels();
  if (!parent) return name;
  if (const std::string entry = task_->look_up(name).entry;
      entry.size() > parent->address.unicode_host().size()) {
    const auto address = parse_address(entry);
    parent = address ? SiteName::of(*address, entry, true) : name;
  }
  return sites_of_machines_.emplace(name.text, std::move(*parent)).first->second;
}

std::optional<Request> SiteSource::provide(Site& site, RowOrigin origin) {
  const SiteName& name = site.name;
  if (task_->look_up(name).is_sure) {
    ++options_.tally->known;
    return std::nullopt;
  }
  if (stored_ && stored_->is_fresh(name.text, supply_->downloader()->options().max_age_days)) {
    const auto is_to_be_drawn = [&](const Item& page) {
      return PlainPage::to_draw(page, supply_->downloader()->options().rendering.when).has_value();
    };
    if (SiteReading kept = stored_->load(name.text);
        std::ranges::none_of(kept.pages, is_to_be_drawn)) {
      site.reading = std::move(kept);
      ++options_.tally->stored;
      return std::nullopt;
    }
  }
  if (auto fault = obstacle(name, origin)) {
    if (stored_) site.reading = stored_->load(name.text);
    site.reading.fault = std::move(fault);
    ++options_.tally->not_visited;
    return std::nullopt;
  }
  return visits_
      .try_emplace(&site, name, origin == RowOrigin::named, *task_, *supply_->downloader())
      .first->second.start();
}

std::optional<Fault> SiteSource::obstacle(const SiteName& name, RowOrigin origin) {
  if (!supply_) return Fault::error(reason::not_fetched, "fetching is not allowed here");
  const std::string host(name.home.host());
  if (host.empty()) return Fault::error(reason::bad_url, "the host's name is too long");
  // The name of a private network's host is given neither to a name server nor to a proxy.
  if (origin != RowOrigin::named && !supply_->downloader()->options().allow_private &&
      (is_private_host(host) || is_internal_name(host)))
    return Fault::error(reason::private_address,
                        host + with_options(" is a private address; see `allow_private`"));
  // One server may answer for any number of made-up names.
  if (origin == RowOrigin::logged && name.is_subdomain() &&
      ++visited_subdomains_[name.address.site()] > limits::log_subdomains)
    return Fault::error(reason::not_fetched,
                        fmt::format("this run has visited {} other subdomains of {}",
                                    limits::log_subdomains, name.address.domain()));
  return std::nullopt;
}

std::optional<Request> SiteSource::go_on(Site& site, Download download) {
  SiteVisit& visit = visits_.at(&site);
  if (auto request = visit.go_on(std::move(download))) return request;
  site.reading = visit.finish();
  visits_.erase(&site);
  if (stored_) stored_->fall_back(site.name.text, site.reading);
  options_.tally->add_visit(site.reading);
  return std::nullopt;
}

// Nobody has asked for such a site since, so it is not visited again however old its pages are.
bool SiteSource::next_earlier_site(Item& item) {
  // An empty file does not show that it is a log, and a day without requests leaves one.
  const bool may_be_log = has_read_log_ || !has_read_row_;
  if (!stored_ || !options_.adds_earlier_sites.value_or(may_be_log && !options_.gives_each_row))
    return false;
  options_.tally->is_input_empty = !has_read_row_;
  while (auto text = stored_->name_after(last_earlier_site_)) {
    last_earlier_site_ = std::move(*text);
    const auto address = parse_address("https://" + last_earlier_site_);
    if (!address || sites_.contains(last_earlier_site_)) continue;
    item = {.url = last_earlier_site_,
            .site = std::make_shared<Site>(SiteName::of(*address, address->text(), false))};
    const bool is_known = task_->look_up(item.site->name).is_sure;
    ++(is_known ? options_.tally->known : options_.tally->stored);
    if (!is_known) item.site->reading = stored_->load(last_earlier_site_);
    return true;
  }
  return false;
}

}  // namespace webkind
