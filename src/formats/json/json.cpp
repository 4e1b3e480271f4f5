#include "formats/json/json.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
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

unsigned ten_thousandths(float score) {
  return static_cast<unsigned>(std::clamp(std::lrint(score * 10000.0F), 0L, 10000L));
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

double rounded_score(float score) { return ten_thousandths(score) / 10000.0; }

char* write_score(char* out, float score) {
  // Most labels of a large model score nothing.
  if (score < 0.00004F) return std::ranges::copy(std::string_view("0.0"), out).out;
  const unsigned rest = ten_thousandths(score);
  static constexpr auto pairs = [] {
    std::array<std::array<char, 2>, 100> all{};
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = {static_cast<char>('0' + (i / 10)), static_cast<char>('0' + (i % 10))};
    return all;
  }();
  const unsigned high = rest / 100 % 100;
  const unsigned low = rest % 100;
  out[0] = rest == 10000 ? '1' : '0';
  out[1] = '.';
  std::memcpy(out + 2, pairs[high].data(), 2);
  std::memcpy(out + 4, pairs[low].data(), 2);
  // Zeros at the end are left out, except for the first decimal.
  const auto count = [](unsigned number) { return static_cast<std::size_t>(number != 0); };
  return out + 3 + count((high % 10) | low) + count(low) + count(low % 10);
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
