#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text_arena.h"
#include "web/html/tag.h"

namespace webkind {

struct HtmlToken {
  /// One run of text may be several tokens. The body of a script is no text, and follows its start
  /// tag. Comments and the bodies of styles give no token.
  enum class Type : std::uint8_t { start_tag, end_tag, text, script };

  /// A tag's name in lower case, a text with its character references resolved, or a script.
  std::string_view text;
  /// Null unless it is a tag.
  const ElementTraits* traits = nullptr;
  std::uint64_t attribute_bits = 0;
  std::uint32_t offset = 0;
  std::uint32_t first_attribute = 0;
  std::uint16_t attribute_count = 0;
  Type type = Type::text;
};

/// Tokens in flat arrays. They are views into the page or, where they differ from it, into `arena`.
struct HtmlTokens {
  std::vector<HtmlToken> tokens;
  std::vector<RawAttribute> attributes;
  TextArena arena;

  void clear() {
    tokens.clear();
    attributes.clear();
    arena.clear();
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
/// the tags. A test holds it to libxml2's tokenizer, which copies every byte and is five times as
/// slow.
std::size_t tokenize_html(std::string_view html, std::size_t start, std::size_t wanted,
                          HtmlTokens& out);

}  // namespace webkind
