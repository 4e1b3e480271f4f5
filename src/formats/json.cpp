#include "formats/json.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

constexpr bool needs_escape(char c) {
  return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20;
}

/// Says whether the text can stand between quotes as it is.
bool is_plain(std::string_view text) {
  static constexpr auto special = [] {
    std::array<std::uint8_t, 256> set{};
    for (std::size_t byte = 0; byte < set.size(); ++byte)
      set[byte] = byte >= 0x80 || needs_escape(static_cast<char>(byte)) ? 1 : 0;
    return set;
  }();
  unsigned found = 0;
  for (const char c : text) found |= special[static_cast<unsigned char>(c)];
  return found == 0;
}

/// JSON allows these as they are, but Python's `splitlines` would cut a record at them.
bool ends_line(std::int32_t character) {
  return character == 0x85 || character == 0x2028 || character == 0x2029;
}

void append_escaped(std::string& out, std::string_view text) {
  std::size_t written = 0;
  for (std::size_t end = 0; end < text.size();) {
    const std::size_t start = end;
    const char first = text[start];
    if (is_ascii(first) && !needs_escape(first)) {
      ++end;
      continue;
    }
    const std::int32_t character = take_character(text, end);
    if (!needs_escape(first) && !ends_line(character)) continue;
    out.append(text, written, start - written);
    written = end;
    if (first == '\n') {
      out += "\\n";
    } else if (first == '"' || first == '\\') {
      out += {'\\', first};
    } else {
      out += fmt::format("\\u{:04x}", character);
    }
  }
  out.append(text, written);
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  if (is_plain(text)) {
    out.append(text);
  } else if (is_utf8(text)) {
    append_escaped(out, text);
  } else {
    append_escaped(out, to_utf8(text));
  }
  out += '"';
}

char* write_score(char* out, float score) {
  constexpr float whole = 10000;
  const auto rest = static_cast<unsigned>(std::clamp(std::lrint(score * whole), 0L, 10000L));
  const auto digit = [&](unsigned place) { return std::uint64_t{'0' + (rest / place % 10)}; };
  // Put together in a register: bytes that were just stored one by one are slow to copy.
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t text = digit(10000) | (std::uint64_t{'.'} << 8U) | (digit(1000) << 16U) |
                             (digit(100) << 24U) | (digit(10) << 32U) | (digit(1) << 40U);
  const auto needs = [&](unsigned place) { return static_cast<std::size_t>(rest % place != 0); };
  std::memcpy(out, &text, score_bytes);
  return out + 3 + needs(1000) + needs(100) + needs(10);
}

void append_score(std::string& out, float score) {
  std::array<char, score_bytes> text{};
  out.append(text.data(), static_cast<std::size_t>(write_score(text.data(), score) - text.data()));
}

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

std::string json_array(const std::vector<std::string>& strings) {
  std::string json = "[";
  for (const auto& text : strings) {
    if (json.size() > 1) json += ',';
    append_json_string(json, text);
  }
  return json + "]";
}

std::optional<std::vector<std::string>> parse_json_array(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::array array;
  if (parser.parse(json.data(), json.size()).get(array) != simdjson::SUCCESS) return std::nullopt;
  std::vector<std::string> elements;
  for (const auto element : array) {
    elements.push_back(element.is_string() ? std::string(element.get_string().value_unsafe())
                                           : simdjson::minify(element));
  }
  return elements;
}

}  // namespace webkind
