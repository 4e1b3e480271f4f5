#include "formats/streams/folder_walk.h"

#include <algorithm>
#include <system_error>

#include "base/files.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"

namespace webkind {

using Extensions = std::initializer_list<std::string_view>;

std::optional<std::filesystem::path> FolderWalk::next() {
  while (!pending_.empty()) {
    std::filesystem::path path = std::move(pending_.back());
    pending_.pop_back();
    if (!is_folder(path)) return path;
    if (may_enter(path)) enter(path);
  }
  return std::nullopt;
}

bool FolderWalk::may_enter(const std::filesystem::path& folder) const {
  if (links_ == Links::skipped) return !is_symlink(folder);
  const std::filesystem::path real = canonical(folder);
  const std::filesystem::path holder = canonical(folder.parent_path());
  const bool leads_up = std::ranges::mismatch(real, holder).in1 == real.end();
  return !leads_up && !entered_.contains(real);
}

void FolderWalk::enter(const std::filesystem::path& folder) {
  const auto entries = list_folder(folder);
  if (links_ == Links::followed) entered_.insert(canonical(folder));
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
