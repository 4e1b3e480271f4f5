#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/files.h"
#include "webkind/annotate.h"

namespace webkind {

/// Identifies the bytes that a shard was made from.
struct InputVersion {
  FileStamp stamp;
  /// A stamp proves nothing where the file could have changed again within one tick of its clock.
  bool is_stamp_settled = false;
  std::uint64_t digest = 0;

  /// The digest is left to the caller.
  static InputVersion of(const std::filesystem::path& path);
};

/// An advisory lock on a file, until it is destroyed. On a file system without locks, it is always
/// granted.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Takes an operation of `flock`. Returns false where the lock is held elsewhere.
  [[nodiscard]] bool take(int operation) const;

 private:
  int descriptor_;
};

/// The folder that a run writes to. Its hidden folder ".webkind" has the settings of its shards,
/// and a note for each finished one with the version of its input and its counts. Runs with the
/// same settings may share it.
class OutputFolder {
 public:
  /// Makes the folder. Throws Error where it has shards of other settings, or where a run with
  /// other settings is at work in it.
  OutputFolder(std::filesystem::path path, std::string settings);

  static std::filesystem::path note_of(const std::filesystem::path& shard);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Gives the counts of a shard that is finished. Throws Error where a file of that name is not
  /// the shard of this input.
  [[nodiscard]] std::optional<AnnotationSummary> finished(const std::string& name,
                                                          const std::filesystem::path& input) const;
  /// Must come before the shard is published.
  void write_note(const std::string& name, const InputVersion& input,
                  const AnnotationSummary& counts, std::uint64_t shard_bytes) const;

 private:
  [[nodiscard]] std::string stored_settings() const;
  [[nodiscard]] bool has_shards() const;
  [[noreturn]] void refuse(const std::string& other_settings) const;

  std::filesystem::path path_;
  std::string settings_;
  /// Each run shares this lock while it works.
  FileLock at_work_;
};

}  // namespace webkind
