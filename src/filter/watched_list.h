#pragma once

#include <chrono>
#include <memory>

#include "base/files.h"
#include "base/write_watch.h"
#include "filter/site_list.h"

namespace webkind {

/// A list that follows its file, without a moment in which it has only part of its entries. One
/// thread uses it at a time.
class WatchedList {
 public:
  /// Throws Error where the file cannot be read.
  WatchedList(std::filesystem::path path, bool denies, Warn warn);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool denies() const { return denies_; }

  /// Reads the file again if it has changed, and gives the versions that hold now. There are two
  /// while a file that has shrunk may yet grow again.
  std::vector<std::shared_ptr<const SiteList>> current();

 private:
  void reload(const FileStamp& stamp);
  void say(const std::string& message) const;

  std::filesystem::path path_;
  bool denies_;
  Warn warn_;
  WriteWatch watch_;
  FileStamp stamp_;
  /// A pipe can be read only once.
  bool is_regular_file_;
  std::shared_ptr<const SiteList> list_;
  std::shared_ptr<const SiteList> longer_list_;
  std::chrono::system_clock::time_point settled_at_;
};

}  // namespace webkind
