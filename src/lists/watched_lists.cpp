#include "lists/watched_lists.h"

#include <chrono>
#include <condition_variable>
#include <stop_token>
#include <utility>

namespace webkind {

WatchedLists::WatchedLists()
    : thread_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any pause;
        while (!stop.stop_requested()) {
          for (const auto& list : all()) list->keep_up();
          std::unique_lock lock(mutex);
          pause.wait_for(lock, stop, std::chrono::milliseconds(200), [] { return false; });
        }
      }) {}

std::shared_ptr<WatchedList> WatchedLists::open(const ClassifierOptions& options,
                                                const std::filesystem::path& path,
                                                std::string_view purpose, WatchedList::Load load) {
  const auto make = [&] {
    return std::make_shared<WatchedList>(path, std::move(load), options.on_warning,
                                         options.watcher.has_value());
  };
  if (!options.watcher) return make();
  WatchedLists& shared = *options.watcher->lists_;
  const Key key(path, purpose, options.encoding);
  {
    const std::scoped_lock lock(shared.mutex_);
    if (const auto found = shared.lists_.find(key); found != shared.lists_.end())
      return found->second;
  }
  auto list = make();
  const std::scoped_lock lock(shared.mutex_);
  return shared.lists_.try_emplace(key, std::move(list)).first->second;
}

std::uint64_t WatchedLists::version() {
  std::uint64_t sum = 0;
  for (const auto& list : all()) sum += list->changes();
  return sum;
}

void WatchedLists::reread() {
  for (const auto& list : all()) list->reread();
}

std::vector<std::shared_ptr<WatchedList>> WatchedLists::all() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<WatchedList>> lists;
  lists.reserve(lists_.size());
  for (const auto& [key, list] : lists_) lists.push_back(list);
  return lists;
}

}  // namespace webkind
