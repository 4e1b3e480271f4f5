#pragma once

#include <string>
#include <string_view>

namespace webkind {

/// The bytes that percent-escapes stand for.
std::string percent_decode(std::string_view text);

/// Escapes what a URL cannot hold, unescapes letters and digits, and writes escapes in upper case.
std::string with_normal_escapes(std::string_view text);

/// Says whether `with_normal_escapes` has to look at a byte.
constexpr bool needs_url_escape(char c) {
  return static_cast<unsigned char>(c) <= ' ' || static_cast<unsigned char>(c) >= 0x7F ||
         c == '"' || c == '%' || c == '<' || c == '>' || c == '`' || c == '{' || c == '}';
}

/// Without what the URL Standard ignores: controls and spaces around it, tabs and line ends within.
std::string without_blanks(std::string_view text);

/// Resolves "." and ".." in a path without its first slash.
std::string without_dot_segments(std::string_view path);

}  // namespace webkind
