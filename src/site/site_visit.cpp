#include "site/site_visit.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "crawl/link_syntax.h"
#include "tasks/content.h"

namespace webkind {
namespace {

/// A site with less text has said too little, whatever the models make of it.
constexpr std::size_t least_said_bytes = 100;
/// A site with this much text has said enough, even where no model is sure.
constexpr std::size_t enough_said_bytes = 400;
/// Below this, not even a model that is sure makes a page more than a placeholder.
constexpr std::size_t least_telling_bytes = 20;
/// A longer page is more than a login or a notice, whatever its address looks like.
constexpr std::size_t longest_wall = 1500;

bool is_dead_end(std::string_view code) {
  return code == reason::parked || reason::is_stand_in(code);
}

bool is_silence(const Fault& fault) {
  return fault.reason == reason::unreachable || fault.reason == reason::timeout;
}

/// A filter, a registrar or a login names the site that it stands in for. A site that has moved
/// names the old one only as where the visitor came from.
bool quotes_site(const Url& page, const SiteName& site) {
  return std::ranges::any_of(parameters_of(without_tracking(page)), [&](std::string_view each) {
    const std::string name = to_lower(each.substr(0, each.find('=')));
    return !is_among(name, std::array{"from", "ref", "referer", "referrer", "source", "src"}) &&
           contains(to_lower(each), site.address.host());
  });
}

}  // namespace

SiteVisit::SiteVisit(SiteName name, bool is_trusted, const SiteTask& task,
                     const Downloader& downloader)
    : name_(std::move(name)),
      task_(&task),
      downloader_(&downloader),
      other_home_(name_.other_home()) {
  const std::string host(name_.address.host());
  if (is_trusted) named_ = std::make_shared<const Hosts>(Hosts{host, "www." + host});
}

Request SiteVisit::start() { return request_for_home(name_.home); }

Request SiteVisit::request_for(const Url& address) {
  requested_ = address;
  seen_.insert(address.text());
  return {.address = address, .named = named_};
}

Request SiteVisit::request_for_home(const Url& address) {
  Request request = request_for(address);
  request.may_fall_back = address.is_secure();
  return request;
}

std::optional<Request> SiteVisit::go_on(Download download) {
  auto opened = open(download);
  if (auto* page = std::get_if<FetchedPage>(&opened)) {
    const bool is_refusal = page->is_refusal;
    add_page(std::move(*page), download);
    return is_refusal ? std::nullopt : follow_lead();
  }
  const Fault& fault = std::get<Fault>(opened);
  note_failure(fault, download);
  return reached_ ? follow_lead() : try_other_home(fault, download);
}

OrFault<SiteVisit::FetchedPage> SiteVisit::open(Download& download) const {
  auto decoded = download.decoded(downloader_->options().max_bytes);
  if (auto* fault = std::get_if<Fault>(&decoded)) return open_refusal(download, std::move(*fault));
  auto opened = look_at(std::get<PageBytes>(std::move(decoded)), download);
  const auto* page = std::get_if<FetchedPage>(&opened);
  if (page == nullptr) return opened;
  const Entrance& entrance = page->entrance;
  if (entrance.stand_in && is_dead_end(*entrance.stand_in)) return Fault::empty(*entrance.stand_in);
  if (auto fault = fault_of_redirect(download.address, entrance)) return std::move(*fault);
  return opened;
}

OrFault<SiteVisit::FetchedPage> SiteVisit::look_at(PageBytes body, const Download& download) const {
  Item item{.url = requested_.text(),
            .content = std::make_shared<const WebPage>(
                WebPage{.body = std::move(body),
                        .final_url = download.address.text(),
                        .fetched = download.report(requested_),
                        .is_rendered = download.drawn.has_value()})};
  const auto bytes = share_bytes(item, task_->reading_of_pages());
  if (!bytes) return Fault::error(reason::not_html, "not an HTML page");
  if (const auto* fault = std::get_if<Fault>(&bytes->html())) return *fault;
  auto looked = entrance_of(std::get<Html>(bytes->html()));
  if (auto* fault = std::get_if<Fault>(&looked)) return std::move(*fault);
  return FetchedPage{std::move(item), std::get<Entrance>(std::move(looked))};
}

OrFault<SiteVisit::FetchedPage> SiteVisit::open_refusal(const Download& download,
                                                        Fault fault) const {
  const int status = download.response.status();
  if (fault.reason != reason::http_error ||
      !is_among(status, std::array{401, 403, 406, 429, 451, 503}))
    return fault;
  auto decoded = download.response.decoded(downloader_->options().max_bytes);
  auto* body = std::get_if<PageBytes>(&decoded);
  if (body == nullptr) return fault;
  auto opened = look_at(std::move(*body), download);
  auto* page = std::get_if<FetchedPage>(&opened);
  if (page == nullptr) return fault;
  const Entrance& entrance = page->entrance;
  for (const std::string_view wall : {reason::block_page, reason::bot_wall}) {
    if (entrance.stand_in == wall) return Fault::error(wall, std::move(fault.message));
  }
  const bool is_by_site =
      !reached_ && name_.holds(download.address) && (status == 403 || status == 451);
  const bool tells = entrance.is_rated_adult || (!entrance.stand_in && !entrance.own_words.empty());
  if (!is_by_site || !tells) return fault;
  page->is_refusal = true;
  return opened;
}

std::optional<Fault> SiteVisit::fault_of_redirect(const Url& reached,
                                                  const Entrance& entrance) const {
  if (name_.holds(reached) || (reached_ && reached_->holds(reached))) return std::nullopt;
  const bool is_short = entrance.said_bytes < longest_wall;
  if (is_short && looks_like_block_page(reached)) return Fault::empty(reason::block_page);
  // The home page of a site that has moved may have a login box too.
  const bool is_bare_login = entrance.asks_password && entrance.said_bytes < enough_said_bytes;
  if (is_bare_login || (is_short && looks_like_login(reached)))
    return Fault::empty(reason::login_wall);
  // A platform sends the visitors of a deleted site to a page of its own.
  const bool is_of_platform = name_.is_hosted && reached.domain() == name_.address.domain() &&
                              !SiteName::of(reached, reached.text(), false).is_hosted;
  // A consent wall names the site in order to lead back to it.
  if (is_of_platform || (entrance.stand_in != reason::consent_wall && quotes_site(reached, name_)))
    return Fault::empty(reason::redirect);
  return std::nullopt;
}

// The first failure is the site's, unless that was mere silence and the host with the other name
// has answered. A proxy's 502 or 504 for a host that does not exist is no such answer.
void SiteVisit::note_failure(Fault fault, const Download& download) {
  const bool is_passing = download.is_passing_failure() || fault.reason == reason::bot_wall ||
                          fault.reason == reason::block_page;
  const int status = download.response.status();
  const bool is_answer = download.robots && !is_silence(fault) && status != 502 && status != 504;
  if (reached_) {
    report_.is_passing_failure = report_.is_passing_failure || is_passing;
    // A page that only leads on is what lies behind it, as where a script leads to a parked page.
    if (is_dead_end(fault.reason) && telling_pages().empty())
      pages_.back().entrance.stand_in = fault.reason;
  } else if (!fault_ || (is_silence(*fault_) && is_answer)) {
    if (fault_ && !fault.message.empty())
      fault.message.insert(0, std::string(download.address.host()) + ": ");
    // A site that was only down must not count as gone for what its other name answers.
    report_ = {status,
               report_.is_passing_failure || is_passing || fault.reason == reason::error_page};
    fault_ = std::move(fault);
  }
}

// A refusal, by robots.txt, a wall or a pause, holds for the site under both its names.
std::optional<Request> SiteVisit::try_other_home(const Fault& fault, const Download& download) {
  const bool is_missing = fault.reason == reason::http_error &&
                          is_among(download.response.status(), std::array{400, 404, 410, 421});
  const bool may_be_elsewhere = (is_silence(fault) && !download.is_paused) || is_missing ||
                                fault.reason == reason::parked ||
                                fault.reason == reason::error_page;
  const std::optional<Url> other = std::exchange(other_home_, std::nullopt);
  if (!other || !may_be_elsewhere || download.address.host() != requested_.host())
    return std::nullopt;
  return request_for_home(*other);
}

void SiteVisit::add_page(FetchedPage page, const Download& download) {
  const Url& address = download.address;
  // A link may lead back to a page that has been read, and only a gate can then have changed.
  const auto is_same = [&](const FetchedPage& earlier) {
    return earlier.item.shared_bytes->bytes() == page.item.shared_bytes->bytes();
  };
  if (std::ranges::any_of(pages_, is_same)) return;
  seen_.insert(address.text());
  if (!reached_) report_ = {};
  if (!reached_ || !name_.holds(address)) reached_ = SiteName::of(address, address.text(), false);

  const Html& html = std::get<Html>(page.item.shared_bytes->html());
  std::vector<Link> links = links_of(html, address, downloader_->product_token()).links;
  if (download.forbids_following(downloader_->product_token())) links.clear();
  std::vector<Lead> leads = leads_of(page.entrance, links);
  std::erase_if(leads, [&](const Lead& lead) { return !is_worth_following(lead, address); });
  // What a browser shows without a click is the site's page, wherever it is.
  std::optional<Url> shown = forwarding_of(html, address).refresh;
  for (const std::string* target : {&page.entrance.script_redirect, &page.entrance.full_frame}) {
    if (!shown && !target->empty()) shown = resolve(address, *target);
  }
  if (shown && page.entrance.said_bytes < enough_said_bytes)
    leads.push_back({std::move(*shown), Promise::shown});
  page.is_gate = std::ranges::count(leads, Promise::way_in, &Lead::promise) > 0;
  // Among equal leads those of the latest page come first, and a gate has only one way in.
  std::erase_if(leads_, [](const Lead& lead) { return lead.promise != Promise::about; });
  leads_.insert(leads_.begin(), leads.begin(), leads.end());
  pages_.push_back(std::move(page));
}

// Where a site redirects to its profile on another, that other's About page is not about it.
bool SiteVisit::is_worth_following(const Lead& lead, const Url& page) const {
  if (is_file(lead.address) || seen_.contains(lead.address.text())) return false;
  if (name_.holds(lead.address)) return true;
  return reached_ && reached_->holds(lead.address) &&
         (lead.promise == Promise::way_in || lead.address.path().starts_with(page.path()));
}

// The warnings of a gate say less of a site than what lies behind it.
std::vector<Item> SiteVisit::telling_pages() const {
  const auto is_inner = [](const FetchedPage& page) {
    return !page.is_gate && !page.entrance.stand_in && page.entrance.said_bytes >= least_said_bytes;
  };
  const bool is_through = std::ranges::any_of(pages_, is_inner);
  std::vector<Item> items;
  for (const FetchedPage& page : pages_) {
    const bool is_passed_over = page.entrance.stand_in || (page.is_gate && is_through);
    if (!is_passed_over || page.entrance.is_rated_adult) items.push_back(page.item);
  }
  return items;
}

bool SiteVisit::knows_enough() const {
  std::size_t bytes = 0;
  for (const FetchedPage& page : pages_)
    bytes += page.is_gate || page.entrance.stand_in ? 0 : page.entrance.said_bytes;
  return bytes >= enough_said_bytes ||
         (bytes >= least_said_bytes && task_->is_settled_by(name_, telling_pages()));
}

bool SiteVisit::is_near_empty() const {
  std::size_t bytes = 0;
  for (const FetchedPage& page : pages_) {
    if (page.is_refusal || page.entrance.is_maintenance) continue;
    if (page.entrance.is_rated_adult) return false;
    if (!page.entrance.stand_in) bytes += page.entrance.said_bytes;
  }
  return bytes < least_telling_bytes ||
         (bytes < least_said_bytes && !task_->is_settled_by(name_, telling_pages()));
}

std::optional<Request> SiteVisit::follow_lead() {
  std::erase_if(leads_, [&](const Lead& lead) { return seen_.contains(lead.address.text()); });
  if (leads_.empty() || leads_followed_ + 1 == limits::site_pages || knows_enough())
    return std::nullopt;
  ++leads_followed_;
  const Lead& lead = *std::ranges::min_element(leads_, {}, &Lead::promise);
  seen_.insert(lead.address.text());
  Request request = request_for(without_tracking(lead.address));
  if (lead.promise != Promise::shown) {
    request.is_in_scope = [own = name_, reached = reached_.value_or(name_)](const Url& page) {
      return own.holds(page) || reached.holds(page);
    };
  }
  return request;
}

SiteReading SiteVisit::finish() {
  SiteReading reading{.pages = telling_pages(), .visit = report_};
  if (!reading.pages.empty() && knows_enough()) reading.visit->is_passing_failure = false;
  if (!pages_.empty() && pages_.back().entrance.stand_in != reason::parked && is_near_empty())
    reading.visit->is_passing_failure = true;
  if (!reading.pages.empty()) return reading;
  reading.fault = pages_.empty()
                      ? fault_
                      : Fault::empty(pages_.back().entrance.stand_in.value_or(reason::no_text));
  return reading;
}

}  // namespace webkind
