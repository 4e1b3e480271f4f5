#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/reused.h"
#include "web/extraction/layout.h"

namespace webkind::extraction {

/// Writes what flows within lines into a layout's text, spans and blocks.
class BlockWriter {
 public:
  /// Where an inline element began.
  struct Mark {
    std::uint32_t offset = 0;
    std::uint32_t link_bytes = 0;
  };

  explicit BlockWriter(Layout& layout) : layout_(&layout) {}

  [[nodiscard]] bool is_empty() const { return layout_->text.size() == block_.begin; }
  [[nodiscard]] Mark mark() const { return {offset(), block_.link_bytes}; }
  /// The block that is being written, for the caller to say where it stands.
  [[nodiscard]] Block& block() { return block_; }

  void add_prose(const HtmlText& text, bool is_link);
  void add_code(std::string_view text);
  void add_formula(std::string_view tex, bool is_displayed);
  /// Parts what would read as one word, where two elements touch that a style sheet keeps apart.
  void part_from(std::string_view next);
  /// Parts what would be misread, where a text follows a power, an index or a label with a colon.
  void part_from_element(std::string_view next);
  void end_line_of_code();

  void start_link() { link_start_ = offset(); }

  /// Each of these ends the element that began at `start`.
  void end_code(Mark start);
  void end_link(Mark start);
  void end_superscript(Mark start);
  void end_subscript(Mark start);
  /// Joins a large initial to its word, and parts a kicker from its headline.
  void end_styled(Mark start, std::string_view classes, bool is_in_heading);
  void end_deletion(Mark start) { deletion_ = {start, offset()}; }
  /// Erases the deleted text that an insertion replaces.
  void start_insertion();

  void end_block(bool is_code) {
    if (!is_empty()) add_block(is_code);
    block_.follows_break = false;
  }
  void break_line();

 private:
  [[nodiscard]] std::uint32_t offset() const {
    return static_cast<std::uint32_t>(layout_->text.size());
  }
  /// Gives nothing where a block has ended since.
  [[nodiscard]] std::string_view since(Mark start) const;
  [[nodiscard]] std::string_view before(Mark start) const;
  void add_block(bool is_code);
  void erase_since(Mark start);
  bool end_fraction(Mark start);
  void shift(Mark start, char sign);
  std::string_view visible(std::string_view text);

  Layout* layout_;
  Block block_;
  std::uint32_t link_start_ = 0;
  /// Where the last power or index without brackets ends.
  std::uint32_t script_end_ = 0;
  /// Where the colon ends that was put after a kicker. It goes again if no headline follows.
  std::uint32_t colon_end_ = 0;
  struct {
    Mark start;
    std::uint32_t end = 0;
  } deletion_;
  Reused<std::string> scratch_;
};

}  // namespace webkind::extraction
