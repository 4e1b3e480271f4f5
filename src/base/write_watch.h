#pragma once

#include <filesystem>

namespace webkind {

/// Follows whether another program is in the middle of writing a file. One thread uses it at a
/// time.
class WriteWatch {
 public:
  explicit WriteWatch(const std::filesystem::path& path);
  WriteWatch(const WriteWatch&) = delete;
  WriteWatch& operator=(const WriteWatch&) = delete;
  ~WriteWatch();

  /// Starts watching the file that `path` leads to, which differs once a link is changed.
  void follow(const std::filesystem::path& path);

  /// Is true from a write until its writer closes the file. It is always false where the system
  /// cannot tell, as for a writer on another machine.
  bool is_being_written();

 private:
  std::filesystem::path file_;
  int descriptor_;
  int folder_watch_ = -1;
  bool is_being_written_ = false;
};

}  // namespace webkind
