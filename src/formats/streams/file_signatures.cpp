#include "formats/streams/file_signatures.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

#include "base/strings.h"
#include "formats/streams/folder_walk.h"

namespace webkind {
namespace {

/// Gives nothing for a pipe, which would block, or for a file that cannot be read. An InputFile
/// would count as one that the run reads, which the output could then not replace.
std::string first_bytes_of(const std::filesystem::path& path, std::size_t count) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return {};
  std::string bytes(count, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

/// Skips byte order marks, white space, comments and processing instructions.
std::string_view after_prolog(std::string_view text) {
  while (true) {
    text.remove_prefix(
        std::min(text.find_first_not_of("\xEF\xBB\xBF\xFE\xFF \t\r\n\f"), text.size()));
    if (!text.starts_with("<!--") && !text.starts_with("<?xml")) return text;
    const std::string_view closing = text.starts_with("<!--") ? "-->" : "?>";
    const std::size_t end = text.find(closing);
    if (end == npos) return {};
    text.remove_prefix(end + closing.size());
  }
}

std::filesystem::path name_without_query(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.substr(0, name.find('?'));
}

}  // namespace

bool is_html_file(const std::filesystem::path& path) {
  constexpr std::size_t longest_prolog = 4096;
  if (has_html_extension(path) || has_html_extension(name_without_query(path))) return true;
  if (has_image_extension(path)) return false;
  std::string bytes = first_bytes_of(path, longest_prolog);
  // What remains of markup in UTF-16 is ASCII.
  std::erase(bytes, '\0');
  const std::string_view start = after_prolog(bytes);
  // Templates and Markdown may start with other tags, such as <div> or <script>.
  constexpr auto openings = std::to_array<std::string_view>(
      {"<!doctype html", "<html", "<head", "<body", "<title", "<meta", "<frameset"});
  return std::ranges::any_of(openings, [&](std::string_view opening) {
    return starts_ignoring_case(start, opening) && start.size() > opening.size() &&
           (start[opening.size()] == '>' || is_space(start[opening.size()]));
  });
}

bool is_image_file(const std::filesystem::path& path) {
  constexpr std::size_t signature_bytes = 12;
  if (has_image_extension(path)) return true;
  const std::string start = first_bytes_of(path, signature_bytes);
  return start.starts_with("\xFF\xD8\xFF") || start.starts_with("\x89PNG\r\n") ||
         start.starts_with("GIF87a") || start.starts_with("GIF89a") ||
         (start.starts_with("RIFF") && start.ends_with("WEBP")) || start.ends_with("ftypavif");
}

}  // namespace webkind
