#include "filter/site_lists.h"

namespace webkind {

std::optional<Decision> SiteLists::Snapshot::decide(const Url& url) const {
  std::optional<Decision> decision;
  SiteList::Match best;
  for (const auto& [file, list] : lists_) {
    const auto match = list->find(url);
    if (!match || (decision && match->rank <= best.rank)) continue;
    best = *match;
    decision = Decision{.matches = file->denies(), .list = file->path(), .line = match->line};
  }
  return decision;
}

SiteLists::SiteLists(const FilterOptions& options, const Warn& warn) {
  for (const auto& path : options.deny) lists_.emplace_back(path, true, warn);
  for (const auto& path : options.allow) lists_.emplace_back(path, false, warn);
}

SiteLists::Snapshot SiteLists::current() const {
  const std::scoped_lock lock(mutex_);
  Snapshot snapshot;
  for (WatchedList& file : lists_) {
    for (auto& list : file.current()) snapshot.lists_.emplace_back(&file, std::move(list));
  }
  return snapshot;
}

}  // namespace webkind
