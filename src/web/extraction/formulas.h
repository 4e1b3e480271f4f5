#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/reused.h"
#include "web/html/open_elements.h"
#include "web/html/tag.h"

namespace webkind::extraction {

/// Gives the TeX that an image of a formula has as its `alt` text, and nothing for other images.
std::string_view formula_of_image(const Attributes& attributes);

/// Gives the TeX in the address of an image that a service draws from it, or nothing.
std::string formula_in_address(std::string_view address);

/// Gives TeX without the delimiters and the style that some sites put around every formula.
std::string_view bare_formula(std::string_view tex);

/// Reads the content of a `math` element as TeX: its author's where it has any, else our own.
class MathReader {
 public:
  explicit MathReader(const Attributes& of_math);

  void start_tag(const StartTag& tag);
  /// Returns false where no such element is open within the formula.
  bool end_tag(std::string_view name, Element element);
  void text(std::string_view text);
  std::string_view finish();

  [[nodiscard]] bool is_displayed() const { return is_displayed_; }

 private:
  enum class Content : std::uint8_t { symbols, tex, other_annotation };
  struct Open {
    Content content = Content::symbols;
    std::size_t children = 0;
    /// Where the brace is that opens it as an argument, or `npos`.
    std::size_t brace = std::string_view::npos;
    bool is_script = false;
  };

  void close_from(std::size_t depth);

  OpenElements<Open> open_;
  std::string_view alt_text_;
  bool is_displayed_;
  Reused<std::string> annotation_;
  Reused<std::string> written_;
};

}  // namespace webkind::extraction
