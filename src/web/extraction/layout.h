#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "web/extraction/tags.h"
#include "web/html/outline.h"

namespace webkind::extraction {

/// What a well-known class says of its element. Where it has several, the last here counts.
enum class ClassRole : std::uint8_t {
  none,
  /// It commonly hides, though a script or a wider screen may undo that.
  hidden,
  /// A table in it has a row for each line of code.
  code_frame,
  /// It holds code, with an element for each line.
  code,
  /// It holds the numbers of lines, if it stands in code or is a cell.
  gutter,
  /// It is a member's signature, if it stands in a forum's post.
  signature,
  /// It is only for screen readers, an icon, a second form of a formula, or a forum's statistics.
  unseen
};

/// The value of a class, id or role. Elements of the same classes mostly share one.
struct Names {
  std::string_view text;
  /// How many boxes have it as their class.
  std::uint32_t uses = 0;
  ClassRole role = ClassRole::none;
};

/// An element that begins a new line. It holds the blocks from `first` up to `end`.
struct Box {
  /// Its own tag with those of all boxes around it, and with those of all boxes in it.
  Tags within = 0;
  Tags holds = 0;
  std::uint32_t parent = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  /// Indices of `Layout::names`. Code has the classes of its `code` element as its role.
  std::uint32_t classes = 0;
  std::uint32_t id = 0;
  std::uint32_t role = 0;
  /// The number of an item in an ordered list. The list itself has that of its next item.
  std::uint32_t number = 0;
  Tag tag = Tag::other;
  std::uint8_t column_span = 1;
  std::uint8_t row_span = 1;
  bool is_hidden = false;
  /// It is a table of data, as opposed to one that lays out the page.
  bool is_grid = false;
};

/// A paragraph, a line of one, or a whole piece of code.
struct Block {
  /// Offsets in `Layout::text`.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t box = 0;
  std::uint32_t link_bytes = 0;
  /// The classes of the inline element in which it starts, and the tags of all such.
  std::uint32_t classes = 0;
  Tags starts_in = 0;
  /// It starts in a link to a part of its own page.
  bool links_to_fragment = false;
  /// A single `br` parts it from the block before.
  bool follows_break = false;
  bool is_hidden = false;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
  [[nodiscard]] bool is_link() const { return 2 * link_bytes > size(); }
};

/// A part of a block that is no prose.
struct Span {
  enum class Type : std::uint8_t { code, formula, displayed_formula };
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Type type = Type::code;
};

/// A page's text as blocks in a tree of boxes. All lists are in the order of the page.
struct Layout {
  std::string title;
  std::string text;
  std::vector<Block> blocks;
  /// The first stands for the document. Of those without text, only rows and cells are kept.
  std::vector<Box> boxes;
  std::vector<Span> spans;
  /// The first is empty. They are valid until the outline is read again.
  std::vector<Names> names;

  [[nodiscard]] std::string_view text_of(const Block& block) const {
    return {text.data() + block.begin, block.size()};
  }
  [[nodiscard]] bool is_within(const Block& block, Tags set) const {
    return (boxes[block.box].within & set) != 0;
  }

  void clear();
  [[nodiscard]] std::size_t capacity() const;
};

/// `layout` must be empty.
void read_layout(const Outline& outline, Layout& layout);

}  // namespace webkind::extraction
