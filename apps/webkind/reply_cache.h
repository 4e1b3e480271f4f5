#pragma once

#include <sys/stat.h>

#include <ctime>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "webkind/options.h"

namespace webkind::command {

/// Remembers the replies to Squid, since most requests name one of a few hosts.
class ReplyCache {
 public:
  explicit ReplyCache(const FilterOptions& filter)
      : lists_(filter.allow.begin(), filter.allow.end()) {
    lists_.insert(lists_.end(), filter.deny.begin(), filter.deny.end());
  }

  /// Forgets everything if a list may have changed, or if it holds too much.
  void refresh() {
    std::vector<std::time_t> changes;
    bool is_recent = false;
    for (const auto& list : lists_) {
      struct stat facts{};
      changes.push_back(::stat(list.c_str(), &facts) == 0 ? facts.st_ctime : 0);
      is_recent = is_recent || std::time(nullptr) - changes.back() < settling_seconds;
    }
    const bool has_changed = std::exchange(changes_, changes) != changes;
    if (has_changed || std::exchange(was_recent_, is_recent) || is_recent || bytes_ > most_bytes)
      clear();
  }

  void clear() {
    replies_.clear();
    bytes_ = 0;
  }

  /// Gives the place for the reply to a URL, and whether it has yet to be filled. The place lasts
  /// until the cache is refreshed or cleared.
  std::pair<std::string*, bool> place_for(const std::string& url) {
    const auto [place, is_new] = replies_.try_emplace(url);
    if (is_new) bytes_ += url.size() + bytes_of_entry;
    return {&place->second, is_new};
  }

 private:
  static constexpr std::size_t most_bytes = 24UL * 1024 * 1024;
  static constexpr std::size_t bytes_of_entry = 160;
  /// The classifier takes up a changed list in steps, which end sooner than this.
  static constexpr std::time_t settling_seconds = 5;

  std::vector<std::filesystem::path> lists_;
  std::vector<std::time_t> changes_;
  bool was_recent_ = false;
  std::unordered_map<std::string, std::string> replies_;
  std::size_t bytes_ = 0;
};

}  // namespace webkind::command
