#include "text/tokens.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/ascii_case.h"
#include "text/byte_block.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A shorter run of ASCII is not worth another call of ICU.
constexpr std::size_t shortest_gap = 8;

std::size_t ascii_prefix(std::string_view text) {
  std::size_t size = 0;
  for (; size + ByteBlock::size <= text.size(); size += ByteBlock::size) {
    const std::uint64_t wide = ByteBlock({&text[size], ByteBlock::size}).within(0x80, 0xFF);
    if (wide != 0) return size + static_cast<std::size_t>(std::countr_zero(wide));
  }
  while (size < text.size() && is_ascii(text[size])) ++size;
  return size;
}

/// Gives the bytes up to the first character that is neither ASCII nor a dash, a quote or a bullet.
/// Folding leaves those as they are, and most English texts have no others.
std::size_t plain_prefix(std::string_view text) {
  for (std::size_t size = 0;; size += 3) {
    size += ascii_prefix(text.substr(size));
    if (size + 3 > text.size() || text[size] != '\xE2' || text[size + 1] != '\x80') return size;
    const auto last = static_cast<unsigned char>(text[size + 2]);
    if (last < 0x92 || last > 0xA3 || last == 0x97) return size;
  }
}

void append_normalised(std::string_view text, std::string& folded) {
  // Folding would drop a zero-width space, and so join the words that it parts.
  constexpr std::string_view zero_width_space = "\u200B";
  std::string spaced;
  for (std::size_t at = text.find(zero_width_space); at != std::string_view::npos;
       at = spaced.find(zero_width_space, at)) {
    if (spaced.empty()) text = spaced = text;
    spaced.replace(at, zero_width_space.size(), zero_width_space.size(), ' ');
  }
  UErrorCode status = U_ZERO_ERROR;
  icu::StringByteSink<std::string> sink(&folded);
  if (const auto* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status))
    normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status) != 0) throw Error(std::string("ICU failed: ") + u_errorName(status));
}

enum class CharacterClass : std::uint8_t { separator, letter, digit };

CharacterClass read_wide_character(std::string_view text, std::size_t& position) {
  const UChar32 character = take_character(text, position);
  // Marks carry the vowels of Indic scripts and of Thai.
  const bool is_letter = (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
  return is_letter ? CharacterClass::letter : CharacterClass::separator;
}

CharacterClass read_character(std::string_view text, std::size_t& position) {
  const char byte = text[position];
  if (!is_ascii(byte)) return read_wide_character(text, position);
  ++position;
  if (is_letter(byte)) return CharacterClass::letter;
  return is_digit(byte) ? CharacterClass::digit : CharacterClass::separator;
}

}  // namespace

std::string fold(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  append_folded(text, folded);
  return folded;
}

void append_folded(std::string_view text, std::string& folded) {
  // No ASCII character joins the one before it, so ICU needs to see only the stretches of others,
  // each with the character of ASCII that precedes it.
  while (!text.empty()) {
    const std::size_t plain = plain_prefix(text);
    const bool may_join = plain > 0 && plain < text.size() && is_ascii(text[plain - 1]);
    const std::size_t start = may_join ? plain - 1 : plain;
    append_lower(folded, text.substr(0, start));
    std::size_t end = plain;
    while (end < text.size() && !is_ascii(text.substr(end, shortest_gap)))
      end = std::min(end + shortest_gap, text.size());
    if (end > start) append_normalised(text.substr(start, end - start), folded);
    text.remove_prefix(end);
  }
}

std::string bare_words(std::string_view text) {
  const std::string folded = fold(text);
  std::string words;
  Tokenizer tokens(folded);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next())
    words.append(token) += ' ';
  return words;
}

std::size_t word_boundary(std::string_view text, std::size_t offset) {
  constexpr std::size_t long_word = 24;
  for (std::size_t at = offset; at < offset + long_word; ++at) {
    if (at >= text.size()) return text.size();
    if (is_space(text[at])) return at;
  }
  // A character has at most three bytes after its first.
  const std::size_t last = offset + 3;
  while (offset < last && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80) ++offset;
  return offset;
}

std::string_view Tokenizer::next() {
  std::size_t start = 0;
  auto kind = CharacterClass::separator;
  while (kind == CharacterClass::separator) {
    if (position_ >= text_.size()) return {};
    start = position_;
    kind = read_character(text_, position_);
  }
  while (kind == CharacterClass::letter && position_ < text_.size() && is_lower(text_[position_]))
    ++position_;
  for (std::size_t ahead = position_;
       ahead < text_.size() && read_character(text_, ahead) == kind;) {
    position_ = ahead;
  }
  return text_.substr(start, position_ - start);
}

}  // namespace webkind
