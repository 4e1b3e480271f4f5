#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text_arena.h"
#include "web/html/elements.h"

namespace webkind {

/// The offsets of an attribute in its page. Most are never asked for, so the character references
/// in a value are resolved only then.
struct RawAttribute {
  std::uint32_t name = 0;
  std::uint32_t name_end = 0;
  std::uint32_t value = 0;
  std::uint32_t value_end = 0;

  /// One of 64 bits, by a name's first letter and length, in any letter case.
  static constexpr std::uint64_t bit_of(std::string_view name) {
    const std::size_t letter = static_cast<unsigned char>(name.front()) % 32U;
    return std::uint64_t{1} << ((letter + (11 * name.size())) % 64);
  }
};

/// Tags of one page have the same number where their `class` has the same value, so a reader works
/// out only once what a value means.
struct ClassNumber {
  static constexpr std::uint16_t count = 4096;
  /// The number of a tag without classes.
  static constexpr std::uint16_t none = 0;
  /// The number of all values for which no other was left.
  static constexpr std::uint16_t shared = count - 1;
};

struct HtmlToken {
  /// One run of text may be several tokens. The body of a script is no text, and follows its start
  /// tag. Comments and the bodies of styles give no token.
  enum class Type : std::uint8_t { start_tag, end_tag, text, tidy_text, script };

  /// A tag's name in lower case, a text with its character references resolved, or a script.
  std::string_view text;
  std::uint64_t attribute_bits = 0;
  std::uint32_t offset = 0;
  std::uint32_t first_attribute = 0;
  std::uint16_t attribute_count = 0;
  std::uint16_t class_number = ClassNumber::none;
  /// The bytes of white space before a tag, or at the start of a tidy text. Most of a page's texts
  /// are the indentation of its source, and these get no token of their own.
  std::uint8_t indent = 0;
  /// The bytes of white space at the end of a tidy text.
  std::uint8_t trailer = 0;
  Element element;
  Type type = Type::text;
};

/// Tokens in flat arrays. They are views into the page or, where they differ from it, into `arena`.
struct HtmlTokens {
  /// These have room beyond their counts, so that the tokenizer writes without a check.
  std::vector<HtmlToken> tokens;
  std::vector<RawAttribute> attributes;
  std::size_t token_count = 0;
  std::size_t attribute_count = 0;
  TextArena arena;
  /// A hash of the value that has each class number, or 0.
  std::array<std::uint32_t, ClassNumber::count> class_hashes{};

  void clear() {
    token_count = attribute_count = 0;
    arena.clear();
    class_hashes = {};
  }
  [[nodiscard]] std::size_t capacity() const {
    return (tokens.capacity() * sizeof(HtmlToken)) +
           (attributes.capacity() * sizeof(RawAttribute)) + arena.capacity();
  }
};

/// Appends the tokens of `html` from the byte offset `start`, and returns where to go on. It stops
/// at the end of the page, or once `out` has `wanted` tokens. The page is under 4 GiB.
///
/// Follows HTML's section 13.2.5, for any charset that has ASCII's codes, and nothing balances
/// the tags. Only an unseen element that closes itself, such as `<svg/>`, gets an end tag. A test
/// holds it to libxml2's tokenizer.
std::size_t tokenize_html(std::string_view html, std::size_t start, std::size_t wanted,
                          HtmlTokens& out);

}  // namespace webkind
