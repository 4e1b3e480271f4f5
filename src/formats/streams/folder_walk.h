#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <vector>

namespace webkind {

/// The files below a folder, depth first and by name, without hidden ones.
class FolderWalk {
 public:
  /// Says what becomes of links to folders. Where they are followed, no folder is entered twice,
  /// and none through a link that lies within it.
  enum class Links : std::uint8_t { skipped, followed };

  FolderWalk() = default;
  explicit FolderWalk(Links links) : links_(links) {}

  /// Makes the files below `folder` the next ones.
  void enter(const std::filesystem::path& folder);

  /// Throws Error for a folder that cannot be listed; the walk can go on afterwards.
  std::optional<std::filesystem::path> next();

 private:
  [[nodiscard]] bool may_enter(const std::filesystem::path& folder) const;

  Links links_ = Links::skipped;
  std::set<std::filesystem::path> entered_;
  /// A stack: the last path is visited next.
  std::vector<std::filesystem::path> pending_;
};

bool is_folder(const std::filesystem::path& path);
bool has_html_extension(const std::filesystem::path& path);
bool has_archive_extension(const std::filesystem::path& path);
bool has_image_extension(const std::filesystem::path& path);

}  // namespace webkind
