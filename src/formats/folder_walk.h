#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace webkind {

/// The files below a folder, depth first and by name, without hidden ones.
/// Links to folders are not followed, since they can form loops.
class FolderWalk {
 public:
  /// Makes the files below `folder` the next ones.
  void enter(const std::filesystem::path& folder);

  /// Throws Error for a folder that cannot be listed; the walk can go on afterwards.
  std::optional<std::filesystem::path> next();

 private:
  /// The last one is next.
  std::vector<std::filesystem::path> pending_;
};

bool is_folder(const std::filesystem::path& path);
bool has_html_extension(const std::filesystem::path& path);
bool has_archive_extension(const std::filesystem::path& path);
bool has_image_extension(const std::filesystem::path& path);

}  // namespace webkind
