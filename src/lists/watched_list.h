#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/write_watch.h"
#include "lists/list_file.h"

namespace webkind {

using Warn = std::function<void(const std::string&)>;

/// What a list, a table or a folder of lists held at one moment.
class ListVersion {
 public:
  ListVersion() = default;
  ListVersion(const ListVersion&) = delete;
  ListVersion& operator=(const ListVersion&) = delete;
  virtual ~ListVersion() = default;

  /// Counts the entries of all its files.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const std::map<std::filesystem::path, ListTally>& files() const { return files_; }

 protected:
  ListTally& tally_of(const std::filesystem::path& file) { return files_[file]; }

 private:
  std::map<std::filesystem::path, ListTally> files_;
};

/// Follows a file or a folder, without a moment in which it has only part of its entries. Threads
/// share it.
class WatchedList {
 public:
  using Version = std::shared_ptr<const ListVersion>;
  /// Throws Error where the file cannot be read, or is no list.
  using Load = std::function<Version()>;

  /// `has_watcher` says whether a thread will call `keep_up`, so that no other reads a long file.
  WatchedList(std::filesystem::path path, Load load, Warn warn, bool has_watcher);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Reloads the file if it has changed, and returns the versions in force, the newest first. There
  /// are two while a file that has shrunk may yet grow again. `Loaded` is the type that `load`
  /// makes.
  template <class Loaded>
  std::vector<std::shared_ptr<const Loaded>> current() {
    catch_up();
    const std::scoped_lock lock(versions_mutex_);
    std::vector versions{std::static_pointer_cast<const Loaded>(newest_)};
    if (longer_) versions.push_back(std::static_pointer_cast<const Loaded>(longer_));
    return versions;
  }

  /// Reloads the file if it has changed, and counts the changes to the versions in force.
  std::uint64_t changes();
  /// Reloads the file if it has changed, however long that takes.
  void keep_up();
  /// Forces a reload at the next check.
  void reread() { must_reread_ = true; }

 private:
  using Clock = std::chrono::system_clock;

  void catch_up();
  void refresh(bool may_take_long);
  void reload(const FileStamp& stamp);
  void put_in_force(Version newest, Version longer);
  [[nodiscard]] FileStamp stamp_now() const;
  void say(const std::string& message) const;

  std::filesystem::path path_;
  Load load_;
  Warn warn_;
  bool has_watcher_;
  bool is_folder_;

  /// Guards the next four, and is held while the file is read.
  std::timed_mutex refresh_mutex_;
  WriteWatch watch_;
  FileStamp stamp_;
  Clock::time_point settled_at_;
  std::chrono::steady_clock::time_point next_look_;

  /// A pipe can be read only once.
  bool is_pipe_;
  std::atomic<bool> is_reading_long_ = false;
  std::atomic<bool> must_reread_ = false;
  std::atomic<std::uint64_t> changes_ = 0;

  /// The versions are changed under both mutexes, and read under either.
  std::mutex versions_mutex_;
  Version newest_;
  Version longer_;
};

}  // namespace webkind
