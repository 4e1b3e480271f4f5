#include "crawl/found_links.h"

#include <algorithm>

#include "crawl/link_syntax.h"
#include "crawl/sitemap.h"

namespace webkind {
namespace {

/// An index of sitemaps may name indexes, but not for ever.
constexpr std::size_t deepest_index = 3;
constexpr std::size_t most_sitemaps_of_robots = 50;

void refuse(std::string_view link, Omission cause, FoundLinks& found) {
  found.refused.push_back({static_cast<std::uint64_t>(hash_of(link)), cause});
}

}  // namespace

void LinkSifter::sift(std::vector<Link> links, std::size_t depth, std::span<const Record> records,
                      FoundLinks& found) const {
  const std::size_t first = found.candidates.size();
  std::vector<Link> ranked;
  for (Link& link : links) {
    if (!scope_->holds(link.address)) {
      refuse(link.address.text(), Omission::out_of_scope, found);
    } else if (is_file(link.address)) {
      refuse(link.address.text(), Omission::file, found);
    } else {
      link.address = without_tracking(std::move(link.address));
      auto& added = found.candidates.emplace_back(FrontierUrl{
          .address = link.address, .depth = depth, .priority = priority_at(depth, *options_)});
      if (is_endless_path(link.address)) added.objection = Omission::trap;
      if (link.is_nofollow) added.objection = Omission::nofollow;
      if (!added.objection && options_->order == CrawlOrder::best_first)
        ranked.push_back(std::move(link));
    }
  }
  if (ranked.empty()) return;
  const std::vector<double> promises = ranker_->promise(ranked, records);
  auto promise = promises.begin();
  for (auto& candidate : std::span(found.candidates).subspan(first)) {
    if (!candidate.objection) candidate.url.priority = *promise++;
  }
}

FoundLinks LinkSifter::of_page(const FrontierUrl& from, const Url& reached, PageLinks links,
                               const Record& record, const PageParts& parts) const {
  FoundLinks found{.unread = links.unread,
                   .signature = PageSignature::of(reached, parts.components, links.links)};
  for (const std::string& link : links.unusable) refuse(link, Omission::not_http, found);
  const bool seeks_forms = ranker_ != nullptr && ranker_->seeks_forms();
  sift(std::move(links.links), from.depth + 1, seeks_forms ? parts.forms : std::span(&record, 1),
       found);
  return found;
}

FoundLinks LinkSifter::of_sitemap(const FrontierUrl& from, std::string_view bytes) const {
  const Sitemap sitemap = parse_sitemap(bytes);
  FoundLinks found{.unread = sitemap.unread};
  for (const std::string& text : sitemap.sitemaps) {
    const auto address = parse_address(text);
    if (!address) {
      refuse(text, Omission::not_http, found);
    } else if (from.repeats == deepest_index) {
      refuse(text, Omission::trap, found);
    } else if (!scope_->holds(*address) && address->host() != from.address.host()) {
      refuse(text, Omission::out_of_scope, found);
    } else {
      found.candidates.push_back(
          {{without_tracking(*address), true, from.depth, from.priority, from.repeats + 1}});
    }
  }
  std::vector<Link> links;
  for (const std::string& text : sitemap.pages) {
    if (auto address = parse_address(text)) {
      links.push_back({std::move(*address), {}});
    } else {
      refuse(text, Omission::not_http, found);
    }
  }
  sift(std::move(links), from.depth, {}, found);
  return found;
}

void LinkSifter::add_sitemaps(const FrontierUrl& from, const Download& download,
                              FoundLinks& found) const {
  if (!options_->sitemaps || !download.robots || !scope_->holds(download.address)) return;
  const std::vector<std::string>& named = download.robots->sitemaps();
  const std::size_t depth = from.depth + 1;
  // By sitemaps.org, robots.txt may name a sitemap on any host. Its pages must be in scope.
  const auto add = [&](std::string_view link) {
    if (const auto address = resolve(download.address, link))
      found.candidates.push_back(
          {{without_tracking(*address), true, depth, priority_at(depth, *options_)}});
  };
  if (named.empty() && from.depth == 0) add("/sitemap.xml");
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (i < most_sitemaps_of_robots) {
      add(named[i]);
    } else {
      refuse(named[i], Omission::too_many_links, found);
    }
  }
}

void LinkGate::admit(const FrontierUrl& from, FoundLinks found, bool is_duplicate) {
  for (const auto [hash, cause] : found.refused) left_out_.add(hash, cause);
  left_out_.add_unread(found.unread);
  const Freshness freshness = found.signature ? traps_.judge(*found.signature) : Freshness::fresh;
  for (auto& [url, objection] : found.candidates) {
    if (!url.is_sitemap && !objection) {
      if (freshness != Freshness::fresh) url.repeats = from.repeats + 1;
      if (freshness == Freshness::copy) objection = Omission::trap;
      if (is_duplicate) objection = Omission::duplicate;
    }
    admit(url, objection);
  }
}

void LinkGate::admit(const FrontierUrl& url, std::optional<Omission> objection) {
  if (objection && frontier_->knows(url.address)) return;
  if (!objection && !url.is_sitemap && url.repeats > 0 && !frontier_->knows(url.address) &&
      !traps_.allows(url.address, url.repeats))
    objection = Omission::trap;
  if (!objection) objection = frontier_->add(url);
  const auto hash = static_cast<std::uint64_t>(hash_of(url.address));
  // Nothing need link to /sitemap.xml for it to be tried.
  if (!objection) {
    left_out_.remove(hash);
  } else if (url.address.target() != "/sitemap.xml") {
    left_out_.add(hash, *objection);
  }
}

}  // namespace webkind
