#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

/// ASCII helpers for syntax: tags, schemes, column names. Human text goes through text/.
namespace webkind {

inline constexpr auto npos = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

inline bool is_ascii(std::string_view text) {
  // The loop has no early exit, so that the compiler vectorises it.
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

inline std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

constexpr bool starts_ignoring_case(std::string_view text, std::string_view prefix) {
  return equal_ignoring_case(text.substr(0, prefix.size()), prefix);
}

constexpr bool is_web_address(std::string_view text) {
  return starts_ignoring_case(text, "http://") || starts_ignoring_case(text, "https://");
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <class Range, class Value>
constexpr bool is_among(const Value& value, const Range& range) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// The trimmed parts of `text` that are not empty. `separator` must not be empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

/// Appends `text` with each run of white space as one space, and none at the start of `out`.
void append_collapsed(std::string& out, std::string_view text);
/// `text` trimmed, with each run of white space as one space.
std::string collapsed(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace webkind
