#include "filter/site_lists.h"

#include <string>

#include "lists/watched_lists.h"

namespace webkind {

std::optional<Decision> SiteLists::Snapshot::decide(const Url& url) const {
  if (!has_paths_) return decide(url, "");
  const std::vector<std::string> paths = path_readings(url);
  std::optional<Decision> first = decide(url, paths.front());
  if (paths.size() == 1 || (first && first->matches)) return first;
  std::optional<Decision> second = decide(url, paths.back());
  return !second || second->matches ? second : first;
}

std::optional<Decision> SiteLists::Snapshot::decide(const Url& url, std::string_view path) const {
  std::optional<Decision> decision;
  SiteList::Rank best;
  for (const auto& [file, list] : lists_) {
    const auto match = list->find(url, path);
    if (!match || (decision && match->rank <= best)) continue;
    best = match->rank;
    decision = Decision{.matches = file->denies, .list = file->list->path(), .line = match->line};
  }
  return decision;
}

SiteLists::SiteLists(const ClassifierOptions& options) {
  for (const bool denies : {true, false}) {
    for (const auto& path : denies ? options.filter.deny : options.filter.allow) {
      const auto load = [path, denies, encoding = options.encoding, warn = options.on_warning] {
        return std::make_shared<const SiteList>(path, denies, encoding, warn);
      };
      files_.push_back(
          {WatchedLists::open(options, path, denies ? "deny" : "allow", load), denies});
    }
  }
}

SiteLists::Snapshot SiteLists::current() const {
  Snapshot snapshot;
  for (const File& file : files_) {
    for (auto& list : file.list->current<SiteList>()) {
      snapshot.has_paths_ = snapshot.has_paths_ || list->has_paths();
      snapshot.lists_.emplace_back(&file, std::move(list));
    }
  }
  return snapshot;
}

}  // namespace webkind
