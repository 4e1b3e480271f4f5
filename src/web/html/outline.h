#pragma once

#include <cstddef>
#include <string_view>

#include "base/reused.h"
#include "web/html/html_tokenizer.h"

namespace webkind {

/// A page's tags and texts in one flat list, which all readers of the page share. It is tokenised
/// only as far as a reader goes, and the next reader finds that part ready. One reader reads at a
/// time.
class Outline {
 public:
  /// `html` must outlive the outline.
  explicit Outline(std::string_view html) : html_(html) {}

  [[nodiscard]] std::string_view html() const { return html_; }
  /// Says how many bytes the tokenizer has read in all.
  [[nodiscard]] std::size_t tokenized_bytes() const { return tokenized_bytes_; }

  /// Hands the tokens to `reader`, from the start. It has `start_tag(const StartTag&)`, and any of
  /// `end_tag(name, traits)`, `text(text)`, `script(body)` and `is_done()`. What it is given stays
  /// valid until the outline is read again.
  template <class Reader>
  void read(Reader& reader) const {
    rewind();
    HtmlTokens& list = *list_;
    for (std::size_t index = 0; index < list.tokens.size() || extend(index); ++index) {
      hand_over(list.tokens[index], list, reader);
      if constexpr (requires { reader.is_done(); }) {
        if (reader.is_done()) return;
      }
    }
  }

 private:
  template <class Reader>
  static void hand_over(const HtmlToken& token, HtmlTokens& list, Reader& reader) {
    if (token.type == HtmlToken::Type::start_tag) {
      const std::span raw(list.attributes.data() + token.first_attribute, token.attribute_count);
      reader.start_tag(
          {token.text, *token.traits, {raw, token.attribute_bits, token.offset, list.arena}});
    } else if (token.type == HtmlToken::Type::end_tag) {
      if constexpr (requires { &Reader::end_tag; }) reader.end_tag(token.text, *token.traits);
    } else if (token.type == HtmlToken::Type::text) {
      if constexpr (requires { &Reader::text; }) reader.text(token.text);
    } else if constexpr (requires { &Reader::script; }) {
      reader.script(token.text);
    }
  }

  void rewind() const;
  /// Tokenises a little more, and returns false at the end of the page. `index` is that of the next
  /// token, and changes where earlier ones are dropped.
  bool extend(std::size_t& index) const;

  std::string_view html_;
  Reused<HtmlTokens> list_;
  /// The byte offset at which the list ends.
  mutable std::size_t end_ = 0;
  mutable bool has_dropped_tokens_ = false;
  mutable std::size_t tokenized_bytes_ = 0;
};

}  // namespace webkind
