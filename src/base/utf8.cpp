#include "base/utf8.h"

#include <simdjson.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes.data(), bytes.size()); }

bool is_binary(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 1024);
  const auto controls = std::ranges::count_if(
      start, [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); });
  return controls > 1 && static_cast<std::size_t>(controls) * 40 > start.size();
}

std::string to_utf8(std::string_view bytes, const std::string& charset) {
  if (charset == "UTF-8" && is_utf8(bytes)) return std::string(bytes);
  const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                charset.c_str());
  if (text.isBogus() != 0) throw UsageError("unknown encoding '" + charset + "'");
  std::string converted;
  text.toUTF8String(converted);
  return converted;
}

std::int32_t take_character(std::string_view text, std::size_t& position) {
  UChar32 character = 0;
  const char* bytes = text.data();
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_NEXT_OR_FFFD(bytes, position, text.size(), character);
  return character;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  if (text.size() <= count) return text;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && count-- == 0) return text.substr(0, i);
  }
  return text;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace webkind
