#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/draft_file.h"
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

/// What is kept of a finished shard.
struct ShardNote {
  InputVersion input;
  AnnotationSummary counts;
  std::uint64_t shard_bytes = 0;
  /// The field in which its rows have their text.
  std::string text_field;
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

  /// `name` is the shard's path within the folder `output`.
  static std::filesystem::path note_of(const std::filesystem::path& output,
                                       const std::filesystem::path& name);
  /// Finds a shard's note in the folders above it. Gives nothing where it has none.
  static std::optional<ShardNote> find_note(const std::filesystem::path& shard);

  /// Gives the counts of a shard that is finished. Throws Error where a file of that name is not
  /// the shard of this input.
  [[nodiscard]] std::optional<AnnotationSummary> finished(const std::filesystem::path& name,
                                                          const std::filesystem::path& input) const;
  /// Says whether the shard of this name was made from the input, unless that is empty.
  [[nodiscard]] bool has_shard_of(const std::filesystem::path& name,
                                  const std::filesystem::path& input) const;
  /// Makes the folders that the shard and its note lie in, and the shard's draft.
  [[nodiscard]] std::unique_ptr<DraftFile> start(const std::filesystem::path& name) const;
  /// Must come before the shard is published.
  void write_note(const std::filesystem::path& name, const ShardNote& note) const;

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
