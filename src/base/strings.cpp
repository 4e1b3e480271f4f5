#include "base/strings.h"

namespace webkind {
namespace {

/// Says whether the only white space in `text` is single spaces after its first byte, as in most
/// running text. The loop has no early exit, so that the compiler vectorises it.
bool is_collapsed(std::string_view text) {
  if (text.empty() || is_space(text.front())) return text.empty();
  unsigned char found = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    const auto before = static_cast<unsigned char>(text[i - 1]);
    found |= static_cast<unsigned char>(c < ' ');
    found |= static_cast<unsigned char>(((c ^ ' ') | (before ^ ' ')) == 0);
  }
  return found == 0;
}

}  // namespace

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
  if (is_collapsed(text.substr(!follows_space && text.starts_with(' ') ? 1 : 0))) return;
  // Branchless, since words and spaces alternate too often for branch prediction.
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
