#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <vector>

#include "lists/watched_list.h"
#include "webkind/options.h"

namespace webkind {

/// The lists behind a ListWatcher, and the thread that keeps them up to date.
class WatchedLists {
 public:
  WatchedLists();

  /// Gives the list that the watcher of `options` has for this path and purpose, and else loads it.
  /// `load` must not hold that watcher.
  static std::shared_ptr<WatchedList> open(const ClassifierOptions& options,
                                           const std::filesystem::path& path,
                                           std::string_view purpose, WatchedList::Load load);

  std::uint64_t version();
  void reread();

 private:
  /// A path, a purpose and an encoding.
  using Key = std::tuple<std::filesystem::path, std::string, std::string>;

  std::vector<std::shared_ptr<WatchedList>> all();

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<WatchedList>> lists_;
  std::jthread thread_;
};

}  // namespace webkind
