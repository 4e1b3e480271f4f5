#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/reused.h"
#include "web/html/html_tokenizer.h"
#include "web/html/tag.h"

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
  /// `end_tag(name, traits)`, `text(text)`, `script(body)` and `is_done()`. With `needs_spaces()`
  /// it may say where a text of white space alone would change nothing. What it is given stays
  /// valid until the outline is read again.
  template <class Reader>
  void read(Reader& reader) const {
    rewind();
    HtmlTokens& list = *list_;
    for (std::size_t index = 0; index < list.token_count || extend(index);) {
      const std::span ready = std::span(list.tokens).subspan(index, list.token_count - index);
      for (const HtmlToken& token : ready) {
        hand_over(token, list, reader);
        if constexpr (requires { reader.is_done(); }) {
          if (reader.is_done()) return;
        }
      }
      index += ready.size();
    }
  }

 private:
  template <class Reader>
  void hand_over(const HtmlToken& token, HtmlTokens& list, Reader& reader) const {
    const ElementTraits& traits = element_traits[token.element];
    if (token.type == HtmlToken::Type::start_tag) {
      hand_over_indent(token, reader);
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): tokens hold offsets from it
      reader.start_tag({token.text, traits, {token, html_.data(), list}});
    } else if (token.type == HtmlToken::Type::end_tag) {
      hand_over_indent(token, reader);
      if constexpr (requires { &Reader::end_tag; }) reader.end_tag(token.text, traits);
    } else if (token.type != HtmlToken::Type::script) {
      const bool is_tidy = token.type == HtmlToken::Type::tidy_text;
      const std::size_t size = is_tidy ? token.text.size() - token.indent - token.trailer : 0;
      if constexpr (requires { &Reader::text; })
        reader.text(HtmlText{token.text, {token.text.data() + token.indent, size}});
    } else if constexpr (requires { &Reader::script; }) {
      reader.script(token.text);
    }
  }

  template <class Reader>
  void hand_over_indent(const HtmlToken& tag, Reader& reader) const {
    if constexpr (requires { &Reader::text; }) {
      std::size_t size = tag.indent;
      if constexpr (requires { reader.needs_spaces(); }) size *= std::size_t{reader.needs_spaces()};
      if (size > 0) reader.text(HtmlText{{html_.data() + tag.offset - size, size}});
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
