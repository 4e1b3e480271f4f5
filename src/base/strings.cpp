#include "base/strings.h"

namespace webkind {

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    if (const auto part = trim(text.substr(start, end - start)); !part.empty()) {
      parts.push_back(part);
    }
    start = end + separator.size();
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const auto& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

void append_collapsed(std::string& out, std::string_view text) {
  bool follows_space = out.empty() || out.back() == ' ';
  const std::size_t start = out.size();
  out.append(text);
  // Without a branch, since words and spaces take turns too often to be predicted.
  char* end = out.data() + start;
  for (const char c : text) {
    const bool is_blank = is_space(c);
    *end = is_blank ? ' ' : c;
    end += static_cast<int>(!is_blank) | static_cast<int>(!follows_space);
    follows_space = is_blank;
  }
  out.resize(static_cast<std::size_t>(end - out.data()));
}

std::string collapsed(std::string_view text) {
  std::string out;
  append_collapsed(out, trim(text));
  return out;
}

}  // namespace webkind
