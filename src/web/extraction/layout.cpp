#include "web/extraction/layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>
#include <span>
#include <utility>

#include "base/strings.h"
#include "text/byte_block.h"
#include "web/extraction/block_writer.h"
#include "web/extraction/formulas.h"
#include "web/extraction/stand_ins.h"
#include "web/extraction/visibility.h"
#include "web/html/open_elements.h"

namespace webkind::extraction {
namespace {

/// Reading stops at this many elements and line breaks, which take some 100 bytes each.
constexpr std::size_t most_parts = 2000000;
constexpr std::uint32_t widest_span = 30;

/// No paragraph can hold these, so each ends one that was left open.
constexpr Tags paragraph_enders =
    headings | lists |
    tags(Tag::article, Tag::aside, Tag::blockquote, Tag::div, Tag::figure, Tag::footer, Tag::form,
         Tag::header, Tag::main, Tag::nav, Tag::p, Tag::pre, Tag::section, Tag::table);
constexpr Tags whole_page = tags(Tag::html, Tag::body);
constexpr Tags items = tags(Tag::li, Tag::dd, Tag::dt);

/// Most of a page's texts are the indentation of its source.
std::string_view without_indent(std::string_view text) {
  while (text.size() >= ByteBlock::size) {
    const ByteBlock block(text);
    const auto spaces = static_cast<std::size_t>(std::countr_one(block.within(0, ' ')));
    text.remove_prefix(spaces);
    if (spaces < ByteBlock::size) return text;
  }
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

std::uint32_t number_in(std::string_view text, std::uint32_t most) {
  std::uint32_t number = 1;
  if (text.empty()) return number;
  text = trim(text);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::min(number, most);
}

/// Says whether the table at `index`, which is the last to have ended, holds data.
bool holds_data(const Layout& layout, std::size_t index) {
  const Box& table = layout.boxes[index];
  if ((table.holds & tags(Tag::h1, Tag::h2, Tag::pre, Tag::nav)) != 0 ||
      layout.names[table.role].text == "presentation")
    return false;
  const bool has_header = is_in(Tag::th, table.holds);
  const std::uint32_t most_blocks = has_header ? 20 : 3;
  const std::uint32_t most_bytes = has_header ? 3000 : 500;
  std::size_t row_count = 0;
  std::size_t cell_count = 0;
  for (const Box& box : std::span(layout.boxes).subspan(index + 1)) {
    if (box.tag == Tag::table) return false;
    row_count += box.tag == Tag::tr ? 1 : 0;
    if (!is_in(box.tag, cells)) continue;
    ++cell_count;
    if (box.end == box.first) continue;
    const std::uint32_t bytes = layout.blocks[box.end - 1].end - layout.blocks[box.first].begin;
    if (box.end - box.first > most_blocks || bytes > most_bytes) return false;
  }
  return cell_count > std::max<std::size_t>(row_count, 1);
}

class LayoutReader {
 public:
  explicit LayoutReader(Layout& layout) : layout_(&layout), writer_(layout) {
    layout.boxes.emplace_back();
    layout.names.emplace_back();
  }

  void start_tag(const StartTag& start) {
    ++parts_;
    const Tag tag = tag_of[start.traits.element];
    if (math_ && !is_in(tag, paragraph_enders | items | cells)) {
      math_->start_tag(start);
      return;
    }
    if (math_) close_from(open_.depth());
    close_implied_by(tag, start);
    if (tag == Tag::script) read_script_type(start.attributes);
    const Open& around = open_.innermost();
    if (around.cell != 0 && has_header_ && writer_.is_empty()) note_icon(label_of_icon(start));
    if (start.traits.is_void) {
      if (!around.is_unseen) read_void(start);
    } else if (!open_.is_full()) {
      Open& element = open_.open(start);
      element.tag = tag;
      element.is_box = false;
      if (!element.is_unseen) begin(element, start, around.tag);
      note_scope(element);
    } else if (!start.traits.is_inline && !around.is_unseen) {
      writer_.end_block(around.is_code());
    }
  }

  void end_tag(std::string_view name, const ElementTraits& traits) {
    if (math_ && math_->end_tag(name, traits.element)) return;
    if (open_.is_innermost(traits.element)) {
      close_innermost();
      return;
    }
    std::size_t depth = open_.depth_of(name, traits.element);
    // Any heading's end tag ends a heading.
    if (depth == 0 && traits.is_heading && is_in(open_.innermost().tag, headings))
      depth = open_.depth();
    if (depth > 0) {
      close_from(depth);
    } else if ((traits.element == "p" || traits.element == "br") && !math_ &&
               !open_.innermost().is_unseen) {
      ++parts_;
      break_line();
    }
  }

  [[nodiscard]] bool needs_spaces() const {
    return !writer_.is_empty() || open_.innermost().is_code() || math_;
  }

  void text(const HtmlText& text) {
    const Open& element = open_.innermost();
    if (math_) math_->text(text);
    if (element.is_unseen) {
      read_unseen(text);
    } else if (element.spacing == Spacing::usual || text.all.find('\n') == npos) {
      write(text);
    } else {
      write_lines(text);
    }
  }

  void script(std::string_view body) {
    if (script_is_tex_) add_formula(body, script_is_displayed_);
  }

  [[nodiscard]] bool is_done() const { return parts_ > most_parts; }

  void finish() {
    close_from(1);
    writer_.end_block(false);
    layout_->boxes.front().end = block_count();
  }

 private:
  /// Says what a line break in the source means. Usually that is a space, or in code a new line.
  enum class Spacing : std::uint8_t { usual, lines_kept, lines_in_elements };
  struct Open {
    /// The tags of the inline elements around it, and `pre`.
    Tags phrases = 0;
    std::uint32_t box = 0;
    std::uint32_t classes = 0;
    BlockWriter::Mark start;
    /// The depths of the innermost list's open item, and of the innermost table's row and cell.
    std::uint16_t item = 0;
    std::uint16_t row = 0;
    std::uint16_t cell = 0;
    Tag tag = Tag::other;
    Spacing spacing = Spacing::usual;
    bool is_box = false;
    bool is_unseen = false;
    bool has_own_classes = false;
    bool links_to_fragment = false;

    [[nodiscard]] bool is_code() const { return is_in(Tag::pre, phrases); }
  };
  /// What has come since the last text.
  enum class Gap : std::uint8_t { none, after_element, between_elements };

  [[nodiscard]] std::uint32_t block_count() const {
    return static_cast<std::uint32_t>(layout_->blocks.size());
  }

  std::uint32_t classes_of(const Attributes& attributes) {
    const std::uint16_t number = attributes.class_number();
    std::uint32_t& known = classes_[number];
    if (known == 0 || number == ClassNumber::shared) {
      const std::string_view classes = attributes["class"];
      known = add(classes, role_of_classes(classes)) + 1;
    }
    return known - 1;
  }

  std::uint32_t add(std::string_view text, ClassRole role = ClassRole::none) {
    if (text.empty()) return 0;
    layout_->names.emplace_back().text = text;
    layout_->names.back().role = role;
    return static_cast<std::uint32_t>(layout_->names.size() - 1);
  }

  void close_implied_by(Tag tag, const StartTag& start) {
    if (is_in(tag, paragraph_enders) && open_.innermost().tag == Tag::p) close_from(open_.depth());
    if (!start.traits.is_closed_by_sibling && tag != Tag::body) return;
    const Open& around = open_.innermost();
    std::size_t depth = 0;
    if (tag == Tag::body) {
      depth = 1;
    } else if (is_in(tag, items)) {
      depth = around.item;
    } else if (is_in(tag, cells)) {
      depth = around.cell;
    } else if (tag == Tag::tr) {
      depth = around.row > 0 ? around.row : around.cell;
    } else if (open_.is_innermost(start.traits.element)) {
      depth = open_.depth();
    }
    if (depth > 0) close_from(depth);
  }

  void note_scope(Open& element) const {
    if (!is_in(element.tag, lists | items | cells | tags(Tag::table, Tag::tr, Tag::nav))) return;
    const auto depth = static_cast<std::uint16_t>(open_.depth());
    if (is_in(element.tag, lists | tags(Tag::table, Tag::nav))) element.item = 0;
    if (element.tag == Tag::table) element.row = element.cell = 0;
    if (is_in(element.tag, items)) element.item = depth;
    if (is_in(element.tag, cells)) element.cell = depth;
    if (element.tag == Tag::tr) element.row = depth;
  }

  void read_script_type(const Attributes& attributes) {
    const std::string_view type = attributes["type"];
    script_is_tex_ = type.starts_with("math/tex") && !open_.innermost().is_unseen;
    script_is_displayed_ = script_is_tex_ && contains(type, "display");
  }

  void read_image(const Attributes& attributes) {
    if (const std::string_view tex = formula_of_image(attributes); !tex.empty()) {
      add_formula(tex, contains(attributes["class"], "display"));
    } else if (!writer_.is_empty() || layout_->boxes[open_.innermost().box].tag == Tag::p) {
      if (const std::string_view emoji = emoji_of_image(attributes); !emoji.empty()) write({emoji});
      if (const std::string drawn = formula_in_address(attributes["src"]); !drawn.empty())
        add_formula(drawn, false);
    }
  }

  void read_void(const StartTag& start) {
    const Element element = start.traits.element;
    if (element == "br") {
      break_line();
    } else if (element == "img") {
      read_image(start.attributes);
    } else if (element == "hr") {
      writer_.end_block(open_.innermost().is_code());
    }
  }

  void write(const HtmlText& given) {
    const Open& element = open_.innermost();
    std::string_view text = given.all;
    if (writer_.is_empty()) {
      if (!element.is_code())
        text = given.tidy.empty() ? without_indent(text)
                                  : std::string_view(given.tidy.begin(), text.end());
      if (text.empty()) return;
      start_block();
    }
    if (element.is_code()) {
      writer_.add_code(text);
      return;
    }
    if (gap_ != Gap::none && !is_in(Tag::code, element.phrases)) {
      writer_.part_from_element(text);
      if (gap_ == Gap::between_elements) writer_.part_from(text);
    }
    gap_ = Gap::none;
    writer_.add_prose({text, given.tidy}, is_in(Tag::a, element.phrases));
  }

  void write_lines(std::string_view text) {
    const Open& element = open_.innermost();
    if (element.spacing == Spacing::lines_in_elements) {
      // A cell of nothing but a line break is an empty line.
      const bool starts_cell =
          element.tag == Tag::td && writer_.mark().offset == element.start.offset;
      if (!trim(text).empty() || (starts_cell && text == "\n")) write({text});
      return;
    }
    for (std::size_t end = 0; (end = text.find('\n')) != npos && !is_done(); ++parts_) {
      write({text.substr(0, end)});
      break_line();
      text.remove_prefix(end + 1);
    }
    write({text});
  }

  void read_unseen(const HtmlText& text) {
    const Open& element = open_.innermost();
    if (open_.innermost_element() == "title" && layout_->title.empty() && block_count() == 0)
      append_collapsed_text(layout_->title, text);
    if (element.cell != 0 && open_.innermost_element() == "span") note_icon(trim(text));
  }

  /// A label in words is better than the sign for a class.
  void note_icon(std::string_view label) {
    constexpr std::size_t longest_label = 30;
    if (!label.empty() && label.size() <= longest_label && (icon_.empty() || !is_ascii(icon_[0])))
      icon_ = label;
  }

  void break_line() {
    if (open_.innermost().is_code()) {
      write({"\n"});
    } else {
      writer_.break_line();
    }
  }

  void start_block() {
    const Open& element = open_.innermost();
    Block& block = writer_.block();
    block.box = element.box;
    block.classes = element.classes;
    block.starts_in = element.phrases;
    block.links_to_fragment = element.links_to_fragment;
  }

  void add_formula(std::string_view tex, bool is_displayed) {
    if (writer_.is_empty()) start_block();
    writer_.add_formula(tex, is_displayed);
  }

  /// Says whether text flows through an element.
  [[nodiscard]] bool flows(const Open& element, const StartTag& start, Tag outer) const {
    if (start.traits.is_inline || is_in(element.tag, tags(Tag::phrase, Tag::math))) return true;
    if (element.is_code()) return true;
    // A list with boxes to tick, as of a recipe's ingredients, has its text in labels.
    if (element.tag == Tag::label && element.item != 0 &&
        (layout_->boxes[element.box].within & tags(Tag::form, Tag::nav, Tag::aside)) == 0)
      return true;
    if (writer_.is_empty() && outer != Tag::p) return false;
    if (element.tag == Tag::other) return contains(start.name, "-") || contains(start.name, ":");
    return element.tag == Tag::noscript || (is_in(element.tag, tags(Tag::button, Tag::label)) &&
                                            layout_->boxes[element.box].tag == Tag::p);
  }

  void begin(Open& element, const StartTag& start, Tag outer) {
    const Tag tag = element.tag;
    if (tag == Tag::unseen || (start.traits.is_unseen && tag != Tag::noscript)) {
      element.is_unseen = true;
      return;
    }
    const std::uint32_t classes = classes_of(start.attributes);
    const Names& names = layout_->names[classes];
    const Display display =
        start.attributes.may_have("hidden", "style") ? display_of(start.attributes) : Display();
    const bool is_hidden =
        tag == Tag::noscript || names.role == ClassRole::hidden || display.is_hidden;
    if (names.role > ClassRole::code && is_left_out(element, names.role)) {
      element.is_unseen = true;
    } else if (flows(element, start, outer)) {
      // MathJax leaves the formula's source after its drawing.
      const bool is_drawing = names.text.starts_with("MathJax") && start.traits.element == "span";
      element.is_unseen = is_hidden || is_drawing || (tag == Tag::button && element.is_code());
      if (!element.is_unseen) begin_phrase(element, start, classes);
    } else {
      note_spacing(element, names.role, display);
      begin_box(element, start, classes);
      layout_->boxes.back().is_hidden = is_hidden && !is_in(tag, whole_page) &&
                                        !is_folded(start.attributes) &&
                                        !ends_with_question(*layout_, toggle_ == block_count() - 1);
    }
    if (start.attributes.has("aria-expanded")) toggle_ = block_count();
  }

  [[nodiscard]] bool is_left_out(const Open& element, ClassRole role) const {
    if (role == ClassRole::gutter) return element.is_code() || element.tag == Tag::td;
    return role != ClassRole::signature || is_in_post(*layout_, layout_->boxes[element.box]);
  }

  void note_spacing(Open& element, ClassRole role, Display display) const {
    const bool is_code =
        role == ClassRole::code ||
        (element.tag == Tag::table &&
         layout_->names[layout_->boxes[element.box].classes].role == ClassRole::code_frame);
    if (!is_code && !display.keeps_lines) return;
    if (!is_in(element.tag, tags(Tag::div, Tag::p, Tag::table, Tag::blockquote))) return;
    if (!is_code && !display.is_monospace) {
      element.spacing = Spacing::lines_kept;
      return;
    }
    element.tag = Tag::pre;
    element.spacing = is_code ? Spacing::lines_in_elements : Spacing::usual;
    element.item = element.row = element.cell = 0;
  }

  void begin_phrase(Open& element, const StartTag& start, std::uint32_t classes) {
    if (start.traits.element == "ins") writer_.start_insertion();
    element.start = writer_.mark();
    if (gap_ == Gap::after_element) gap_ = Gap::between_elements;
    if (element.is_code()) {
      if (is_in(element.tag, paragraph_enders | items | tags(Tag::tr))) writer_.end_line_of_code();
      if (element.tag == Tag::code) layout_->boxes[element.box].role = classes;
      return;
    }
    element.has_own_classes = classes != 0;
    if (classes != 0) element.classes = classes;
    if (element.tag == Tag::math) {
      math_.emplace(start.attributes);
      element.is_unseen = true;
    } else if (element.tag == Tag::a) {
      const auto target = start.attributes.find_unresolved("href");
      if (!target) return;
      writer_.start_link();
      element.links_to_fragment = target->starts_with('#');
    }
    element.phrases |= tags(element.tag);
  }

  void begin_box(Open& element, const StartTag& start, std::uint32_t classes) {
    constexpr std::uint32_t highest_number = 99999999;
    writer_.end_block(false);
    const Attributes& attributes = start.attributes;
    const std::uint32_t outer =
        std::exchange(element.box, static_cast<std::uint32_t>(layout_->boxes.size()));
    Box& box = layout_->boxes.emplace_back();
    Box& parent = layout_->boxes[outer];
    box.within = parent.within | tags(element.tag);
    box.holds = tags(element.tag);
    box.parent = outer;
    box.first = block_count();
    box.tag = element.tag;
    // The classes of these two describe the whole site.
    if (!is_in(box.tag, whole_page)) {
      box.classes = classes;
      ++layout_->names[classes].uses;
      if (attributes.may_have("id", "role", "itemprop")) {
        const std::string_view role = attributes["role"];
        box.id = add(attributes["id"]);
        box.role = add(role.empty() ? attributes["itemprop"] : role);
      }
    }
    if (box.tag == Tag::ol) {
      box.number = number_in(attributes["start"], highest_number);
    } else if (box.tag == Tag::li && parent.tag == Tag::ol) {
      if (const auto value = attributes.find("value"))
        parent.number = number_in(*value, highest_number);
      box.number = parent.number++;
    } else if (is_in(box.tag, cells)) {
      box.column_span = static_cast<std::uint8_t>(number_in(attributes["colspan"], widest_span));
      box.row_span = static_cast<std::uint8_t>(number_in(attributes["rowspan"], UINT8_MAX));
    } else if (box.tag == Tag::pre) {
      element.phrases |= tags(Tag::pre);
      if (element.spacing == Spacing::lines_kept) element.spacing = Spacing::usual;
    }
    if (is_in(box.tag, cells | tags(Tag::table))) {
      has_header_ = box.tag == Tag::th || (box.tag == Tag::td && has_header_);
      icon_ = {};
    }
    element.is_box = true;
  }

  void close_from(std::size_t depth) {
    while (open_.depth() >= depth) close_innermost();
  }

  void close_innermost() {
    const Open& element = open_.innermost();
    if (element.is_box) {
      end_box(element);
    } else if (math_) {
      add_formula(math_->finish(), math_->is_displayed());
      math_.reset();
    } else if (!element.is_unseen) {
      end_phrase(element);
    }
    open_.close_innermost();
  }

  void end_phrase(const Open& element) {
    gap_ = Gap::after_element;
    if (element.tag == Tag::sup) {
      writer_.end_superscript(element.start);
    } else if (element.tag == Tag::sub) {
      writer_.end_subscript(element.start);
    } else if (element.is_code()) {
      if (is_in(element.tag, paragraph_enders)) writer_.end_line_of_code();
    } else if (element.tag == Tag::a) {
      if (element.links_to_fragment) writer_.end_link(element.start);
    } else if (element.tag == Tag::code) {
      writer_.end_code(element.start);
    } else if (open_.innermost_element() == "del") {
      writer_.end_deletion(element.start);
    } else if (element.has_own_classes) {
      writer_.end_styled(element.start, layout_->names[element.classes].text,
                         is_in(layout_->boxes[element.box].tag, headings));
    }
  }

  void end_box(const Open& element) {
    if (is_in(element.tag, cells) && has_header_ && writer_.is_empty() &&
        layout_->boxes[element.box].first == block_count())
      write({std::exchange(icon_, {})});
    writer_.end_block(element.is_code());
    Box& box = layout_->boxes[element.box];
    box.end = block_count();
    if (box.end == box.first && !is_in(box.tag, cells | tags(Tag::tr))) {
      layout_->boxes.resize(element.box);
      return;
    }
    layout_->boxes[box.parent].holds |= box.holds;
    box.is_grid = box.tag == Tag::table && holds_data(*layout_, element.box);
  }

  Layout* layout_;
  BlockWriter writer_;
  OpenElements<Open> open_;
  /// It has a value while the innermost open element is a `math` that is seen.
  std::optional<MathReader> math_;
  /// By class number, one more than the index in the layout's names, or 0 until there is one.
  std::array<std::uint32_t, ClassNumber::count> classes_{};
  std::size_t parts_ = 0;
  /// The index of the block in which the last element stood that folds something away.
  std::optional<std::uint32_t> toggle_;
  /// What the open cell says if it has no text.
  std::string_view icon_;
  /// Says whether the last table has had a header cell.
  bool has_header_ = false;
  Gap gap_ = Gap::none;
  bool script_is_tex_ = false;
  bool script_is_displayed_ = false;
};

}  // namespace

void Layout::clear() {
  title.clear();
  text.clear();
  blocks.clear();
  boxes.clear();
  spans.clear();
  names.clear();
}

std::size_t Layout::capacity() const {
  return title.capacity() + text.capacity() + (blocks.capacity() * sizeof(Block)) +
         (boxes.capacity() * sizeof(Box)) + (spans.capacity() * sizeof(Span)) +
         (names.capacity() * sizeof(Names));
}

void read_layout(const Outline& outline, Layout& layout) {
  LayoutReader reader(layout);
  outline.read(reader);
  reader.finish();
  mark_hidden_blocks(layout);
}

}  // namespace webkind::extraction
