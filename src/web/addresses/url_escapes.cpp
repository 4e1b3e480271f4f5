#include "web/addresses/url_escapes.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/strings.h"

namespace webkind {
namespace {

bool is_unreserved(char c) { return is_letter(c) || is_digit(c) || contains("-._~", {&c, 1}); }

bool is_control_or_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

}  // namespace

std::string percent_decode(std::string_view text) {
  std::string bytes(text.substr(0, text.find('%')));
  for (std::size_t i = bytes.size(); i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (unsigned char value = 0;
        byte == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 2] + 1, value, 16).ptr == &text[i + 2] + 1) {
      byte = value;
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string with_normal_escapes(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string out;
  out.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    bool is_escaped = needs_url_escape(c);
    if (const std::string byte = c == '%' ? percent_decode(text.substr(i, 3)) : "";
        byte.size() == 1 && i + 2 < text.size()) {
      c = byte[0];
      is_escaped = !is_unreserved(c);
      i += 2;
    }
    const auto code = static_cast<unsigned char>(c);
    if (is_escaped) {
      out.append({'%', digits[code / 16], digits[code % 16]});
    } else {
      out += c;
    }
  }
  return out;
}

std::string without_blanks(std::string_view text) {
  while (!text.empty() && is_control_or_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_control_or_space(text.back())) text.remove_suffix(1);
  std::string clean(text);
  std::erase_if(clean, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  return clean;
}

std::string without_dot_segments(std::string_view path) {
  std::vector<std::string> segments;
  for (std::size_t start = 0; start <= path.size();) {
    const std::size_t end = std::min(path.find('/', start), path.size());
    const std::string_view segment = path.substr(start, end - start);
    if (segment == ".." && !segments.empty()) segments.pop_back();
    if (segment != "." && segment != "..") {
      segments.emplace_back(segment);
    } else if (end == path.size()) {
      segments.emplace_back();
    }
    start = end + 1;
  }
  return join(segments, "/");
}

}  // namespace webkind
