#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace webkind {

/// The one way in which a whole file is written. The bytes go to a hidden draft beside the target,
/// which takes the target's name only once it is complete.
///
/// A symbolic link stays, and the file that it leads to is replaced. The new file has the owner
/// and permissions of the old one from its first byte on. A file that the same run reads is never
/// replaced: neither one of `inputs`, nor one that an InputFile opens while the draft exists.
class DraftFile {
 public:
  /// Throws as `require_replaceable` does, and Error where another run is writing the same target.
  /// Removes a draft that a killed run has left.
  explicit DraftFile(std::filesystem::path target, std::vector<std::filesystem::path> inputs = {});
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  /// The draft's own path, for libraries that write a file by its name.
  [[nodiscard]] const std::filesystem::path& path() const { return draft_; }
  /// Says whether publishing would replace a file that holds something.
  [[nodiscard]] bool would_overwrite() const { return FileStamp::of(target_).size > 0; }

  void append(std::string_view bytes) const;
  void publish();
  /// Leaves the target alone, and gives the draft the target's name with `infix` before its
  /// extensions. Returns that path.
  std::filesystem::path publish_beside(std::string_view infix);

 private:
  void rename_to(const std::filesystem::path& path);

  /// The name that the user gave, for messages.
  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::vector<std::filesystem::path> inputs_;
  ReadWatch reads_;
  int descriptor_;
};

/// Afterwards `path` holds either all of `bytes` or what it held before.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Throws Error where `target` cannot be written, and UsageError where it is one of `inputs`,
/// a store or an archive. Long work calls it first, so that it is not done in vain.
void require_replaceable(const std::filesystem::path& target,
                         std::span<const std::filesystem::path> inputs);

}  // namespace webkind
