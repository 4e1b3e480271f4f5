#include "base/utf8.h"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

#include <array>

#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Latin-10 is the one charset of the Encoding Standard that ICU's data lacks.
icu::UnicodeString from_latin10(std::string_view bytes) {
  constexpr std::u16string_view from_a0 =
      u"\u00A0ĄąŁ€„Š§š©Ș«Ź\u00ADźŻ°±ČłŽ”¶·žčș»ŒœŸżÀÁÂĂÄĆÆÇÈÉÊËÌ"
      u"ÍÎÏĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ";
  icu::UnicodeString text;
  for (const unsigned char byte : bytes)
    text.append(byte < 0xA0 ? char16_t{byte} : from_a0[byte - 0xA0]);
  return text;
}

/// ICU calls this for bytes that do not decode. `context` points to a pointer to the outcome.
void note_and_substitute(const void* context, UConverterToUnicodeArgs* arguments, const char* bytes,
                         std::int32_t count, UConverterCallbackReason reason, UErrorCode* code) {
  if (reason > UCNV_IRREGULAR) return;
  Decoded& decoded = **static_cast<Decoded* const*>(context);
  decoded = std::max(
      decoded, *code == U_TRUNCATED_CHAR_FOUND ? Decoded::all_but_last_character : Decoded::partly);
  UCNV_TO_U_CALLBACK_SUBSTITUTE(nullptr, arguments, bytes, count, reason, code);
}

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
  std::string text;
  append_utf8(text, bytes, charset);
  return text;
}

Decoded append_utf8(std::string& text, std::string_view bytes, const std::string& charset) {
  Decoded decoded = Decoded::all;
  if (charset == "ISO-8859-16") {
    from_latin10(bytes).toUTF8String(text);
    return decoded;
  }
  Decoded* const outcome = &decoded;
  UErrorCode code = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &code));
  ucnv_setToUCallBack(converter.getAlias(), note_and_substitute, static_cast<const void*>(&outcome),
                      nullptr, nullptr, &code);
  if (U_FAILURE(code) != 0) throw UsageError("unknown encoding '" + charset + "'");
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(),
                     code)
      .toUTF8String(text);
  return decoded;
}

std::int32_t take_character(std::string_view text, std::size_t& position) {
  UChar32 character = 0;
  const char* bytes = text.data();
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_NEXT_OR_FFFD(bytes, position, text.size(), character);
  return character;
}

std::string_view trim_unicode(std::string_view text) {
  constexpr auto spaces =
      std::to_array<std::string_view>({"\u00A0", "\u2007", "\u2009", "\u200B", "\u200E", "\u200F",
                                       "\u202F", "\u2060", "\u3000", "\uFEFF"});
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  if (text.size() <= count) return text;
  // No character is shorter than a byte, so as many bytes as are still wanted can pass at once.
  std::size_t end = 0;
  while (count > 0 && end < text.size()) {
    const std::string_view part = text.substr(end, count);
    count -= count_characters(part);
    end += part.size();
  }
  while (end < text.size() && !starts_character(text[end])) ++end;
  return text.substr(0, end);
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace webkind
