#pragma once

#include <filesystem>

namespace webkind {

/// The two go by a file's extension, and else by its first bytes. A downloader names a file after
/// its address, as in "about", "a.php" or "photo.jpg?w=200".
bool is_html_file(const std::filesystem::path& path);
bool is_image_file(const std::filesystem::path& path);

}  // namespace webkind
