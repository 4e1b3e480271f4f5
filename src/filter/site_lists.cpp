#include "filter/site_lists.h"

#include <fmt/format.h>

#include <string>

#include "base/strings.h"
#include "lists/watched_lists.h"

namespace webkind {

std::optional<Decision> SiteLists::Snapshot::decide(const Url& url) const {
  if (!has_paths_) return decide(url, "");
  const std::vector<std::string> paths = path_readings(url);
  std::optional<Decision> first = decide(url, paths.front());
  if (first && first->matches) return first;
  if (auto reordered = denial_by_parameter(url, paths.front())) return reordered;
  if (paths.size() == 1) return first;
  std::optional<Decision> second = decide(url, paths.back());
  return !second || second->matches ? second : first;
}

// An entry such as "watch?v=1" is found where its parameter comes first, and a server does not care
// about their order. Only a denial that names a query counts, so an allowed one stays allowed.
std::optional<Decision> SiteLists::Snapshot::denial_by_parameter(const Url& url,
                                                                 std::string_view path) const {
  constexpr std::size_t most_parameters = 100;
  const std::string_view page = path.substr(0, path.find('?') + 1);
  if (page.empty()) return std::nullopt;
  std::size_t count = 0;
  for (std::size_t at = path.find('&', page.size()); at != npos && count++ < most_parameters;
       at = path.find('&', at + 1)) {
    const std::string reordered = fmt::format("{}{}&{}", page, path.substr(at + 1),
                                              path.substr(page.size(), at - page.size()));
    for (const auto& [file, list] : lists_) {
      const auto match = file->denies ? list->find(url, reordered) : std::nullopt;
      if (match && match->rank.path >= page.size())
        return Decision{.matches = true, .list = file->list->path(), .line = match->line};
    }
  }
  return std::nullopt;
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

std::vector<std::shared_ptr<const SiteList>> SiteLists::Snapshot::lists() const {
  std::vector<std::shared_ptr<const SiteList>> lists;
  lists.reserve(lists_.size());
  for (const auto& [file, list] : lists_) lists.push_back(list);
  return lists;
}

SiteLists::SiteLists(const ClassifierOptions& options) {
  for (const bool denies : {true, false}) {
    for (const auto& path : denies ? options.filter.deny : options.filter.allow) {
      // Only a helper or a server has a watcher, and is asked about requests that hide their path.
      const auto load = [path, denies, encoding = options.encoding, warn = options.on_warning,
                         serves_proxy = options.watcher.has_value()] {
        auto list = std::make_shared<const SiteList>(path, denies, encoding, warn);
        if (serves_proxy && list->has_paths() && warn)
          warn(path.string() +
               ": entries with a path do nothing over HTTPS, unless the proxy intercepts it");
        return list;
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
