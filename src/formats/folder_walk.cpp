#include "formats/folder_walk.h"

#include <system_error>

#include "base/files.h"
#include "base/strings.h"
#include "formats/byte_stream.h"

namespace webkind {

using Extensions = std::initializer_list<std::string_view>;

std::optional<std::filesystem::path> FolderWalk::next() {
  while (!pending_.empty()) {
    std::filesystem::path path = std::move(pending_.back());
    pending_.pop_back();
    if (!is_folder(path)) return path;
    if (!std::filesystem::is_symlink(path)) enter(path);
  }
  return std::nullopt;
}

void FolderWalk::enter(const std::filesystem::path& folder) {
  const auto entries = list_folder(folder);
  pending_.insert(pending_.end(), entries.rbegin(), entries.rend());
}

bool is_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

bool has_html_extension(const std::filesystem::path& path) {
  return is_among(content_extension(path),
                  Extensions{".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht"});
}

bool has_archive_extension(const std::filesystem::path& path) {
  return is_among(content_extension(path), Extensions{".warc", ".wet", ".wat", ".arc", ".wacz"});
}

bool has_image_extension(const std::filesystem::path& path) {
  return is_among(content_extension(path),
                  Extensions{".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".avif"});
}

}  // namespace webkind
