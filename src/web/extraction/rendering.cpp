#include "web/extraction/rendering.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "base/reused.h"
#include "base/strings.h"
#include "web/extraction/markdown.h"

namespace webkind::extraction {
namespace {

/// Lists and quotations that are nested deeper are indented no further.
constexpr std::size_t deepest_indent = 8;
/// Spans of cells are followed in this many columns.
constexpr std::size_t spanned_columns = 32;

class Renderer {
 public:
  Renderer(const Layout& layout, const std::vector<bool>& is_kept, TextFormat format)
      : layout_(&layout), is_kept_(&is_kept), is_markdown_(format == TextFormat::markdown) {}

  std::string render() && {
    const std::vector<Box>& boxes = layout_->boxes;
    std::size_t next = 0;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
      if (!boxes[i].is_grid) continue;
      write_blocks(next, boxes[i].first);
      write_grid(i);
      next = boxes[i].end;
    }
    write_blocks(next, layout_->blocks.size());
    return *out_;
  }

 private:
  /// The items of lists and the quotations around a box, from the outside in.
  using Nesting = std::vector<std::uint32_t>;

  void write_blocks(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!(*is_kept_)[i]) continue;
      const Block& block = layout_->blocks[i];
      const Box& box = layout_->boxes[block.box];
      // A heading that holds paragraphs was never closed.
      const Tags heading = box.tag == Tag::p ? 0 : box.within & headings;
      const bool goes_on = block.follows_break && i > first && (*is_kept_)[i - 1];
      if (goes_on && heading != 0) {
        *out_ += ' ';
        write_text(block, false);
      } else if (layout_->is_within(block, tags(Tag::pre))) {
        start_part(block.box, false);
        write_code(block);
      } else {
        start_part(block.box, goes_on);
        if (is_markdown_ && heading != 0) {
          const int level = std::countr_zero(heading) - std::countr_zero(headings) + 1;
          out_->append(static_cast<std::size_t>(level), '#') += ' ';
        }
        write_text(block, heading == 0);
      }
    }
  }

  /// Starts a line, and in Markdown a new paragraph or item unless the last one `goes_on`.
  void start_part(std::uint32_t box, bool goes_on) {
    if (!is_markdown_) {
      if (!out_->empty()) *out_ += '\n';
      return;
    }
    std::swap(nesting_, last_nesting_);
    find_nesting(box);
    const auto shared = static_cast<std::size_t>(
        std::ranges::mismatch(nesting_, last_nesting_).in1 - nesting_.begin());
    if (!out_->empty()) {
      if (!goes_on && !is_next_item(shared)) start_line(shared, shared);
      start_line(nesting_.size(), shared);
    } else {
      write_indent(nesting_.size(), 0);
    }
  }

  void find_nesting(std::uint32_t box) {
    constexpr Tags nesting_tags = tags(Tag::li, Tag::blockquote);
    nesting_.clear();
    for (; (layout_->boxes[box].within & nesting_tags) != 0; box = layout_->boxes[box].parent) {
      if (is_in(layout_->boxes[box].tag, nesting_tags)) nesting_.push_back(box);
    }
    std::ranges::reverse(nesting_);
    nesting_.resize(std::min(nesting_.size(), deepest_indent));
  }

  /// Says whether an item starts that needs no empty line before it.
  [[nodiscard]] bool is_next_item(std::size_t shared) const {
    if (shared == nesting_.size() || last_nesting_.empty()) return false;
    const Box& item = layout_->boxes[nesting_[shared]];
    if (item.tag != Tag::li) return false;
    if (shared == last_nesting_.size()) return item.number <= 1;
    return layout_->boxes[last_nesting_[shared]].parent == item.parent;
  }

  /// Of the first `depth` of the nesting, those from `started` on begin on this line.
  void write_indent(std::size_t depth, std::size_t started) {
    for (std::size_t i = 0; i < depth; ++i) {
      const Box& box = layout_->boxes[nesting_[i]];
      if (box.tag == Tag::blockquote) {
        *out_ += "> ";
        continue;
      }
      const bool is_ordered = layout_->boxes[box.parent].tag == Tag::ol;
      const std::string marker = is_ordered ? std::to_string(box.number) + ". " : "- ";
      *out_ += i < started ? std::string(marker.size(), ' ') : marker;
    }
  }

  void start_line(std::size_t depth, std::size_t started) {
    out_->resize(out_->find_last_not_of(" \t\r") + 1);
    *out_ += '\n';
    write_indent(depth, started);
  }

  void continue_part() { start_line(nesting_.size(), nesting_.size()); }

  void write_text(const Block& block, bool starts_line) {
    if (!is_markdown_) {
      *out_ += layout_->text_of(block);
      return;
    }
    const std::string_view text = layout_->text;
    const auto& spans = layout_->spans;
    std::uint32_t at = block.begin;
    for (auto span = std::ranges::upper_bound(spans, at, {}, &Span::end);
         span != spans.end() && span->begin < block.end; ++span) {
      const std::uint32_t begin = std::max(span->begin, at);
      append_escaped(*out_, text.substr(at, begin - at), starts_line && at == block.begin);
      at = std::min(span->end, block.end);
      const std::string_view part = text.substr(begin, at - begin);
      if (span->type == Span::Type::code) {
        append_inline_code(*out_, part);
      } else {
        append_formula(*out_, part, span->type == Span::Type::displayed_formula);
      }
    }
    append_escaped(*out_, text.substr(at, block.end - at), starts_line && at == block.begin);
  }

  /// Looks at the code's own classes, and at those of the frames around it.
  [[nodiscard]] std::string_view language_of_code(std::uint32_t index) const {
    constexpr std::size_t reach = 200;
    const auto in = [&](std::uint32_t names) {
      return language_in(layout_->names[names].text.substr(0, reach));
    };
    const Box* box = &layout_->boxes[index];
    std::string_view language = in(box->role);
    for (int step = 0; step < 3 && language.empty() && box->end - box->first == 1; ++step) {
      language = in(box->classes);
      box = &layout_->boxes[box->parent];
    }
    return language;
  }

  void write_code(const Block& block) {
    const std::string_view code = layout_->text_of(block);
    const std::string fence = is_markdown_ ? fence_for(code, 3) : "";
    if (is_markdown_) {
      out_->append(fence).append(language_of_code(block.box));
      continue_part();
    }
    for (std::size_t at = 0;;) {
      const std::size_t end = code.find_first_of("\r\n", at);
      *out_ += code.substr(at, end - at);
      if (end == npos) break;
      at = end + (code.substr(end).starts_with("\r\n") ? 2 : 1);
      continue_part();
    }
    if (is_markdown_) continue_part();
    *out_ += fence;
  }

  /// A row's cells by their columns. Null stands where another cell spans.
  using Row = std::vector<const Box*>;

  [[nodiscard]] std::vector<Row> rows_of(std::uint32_t table) const {
    std::vector<Row> rows;
    std::array<std::size_t, spanned_columns> taken_until{};
    const std::vector<Box>& boxes = layout_->boxes;
    for (std::size_t i = table + 1; i < boxes.size() && boxes[i].parent >= table; ++i) {
      const Box& box = boxes[i];
      if (box.tag == Tag::tr || (rows.empty() && is_in(box.tag, cells))) rows.emplace_back();
      if (!is_in(box.tag, cells) || box.is_hidden) continue;
      Row& row = rows.back();
      while (row.size() < spanned_columns && taken_until[row.size()] > rows.size())
        row.push_back(nullptr);
      const std::size_t column = row.size();
      row.push_back(&box);
      for (std::size_t at = column; at < std::min(column + box.column_span, spanned_columns);
           ++at) {
        taken_until[at] = rows.size() + box.row_span;
        row.resize(at + 1);
      }
    }
    for (Row& row : rows) {
      while (!row.empty() && !has_text(row.back())) row.pop_back();
    }
    std::erase(rows, Row());
    return rows;
  }

  [[nodiscard]] bool has_text(const Box* box) const {
    if (box == nullptr) return false;
    for (std::size_t i = box->first; i < box->end; ++i) {
      if ((*is_kept_)[i]) return true;
    }
    return false;
  }

  void write_grid(std::uint32_t table) {
    const Box& box = layout_->boxes[table];
    if (!has_text(&box)) return;
    // A caption, and any other text outside the cells, goes above the table.
    for (std::size_t i = box.first; i < box.end; ++i) {
      std::uint32_t around = layout_->blocks[i].box;
      while (around > table && !is_in(layout_->boxes[around].tag, cells))
        around = layout_->boxes[around].parent;
      if (around == table) write_blocks(i, i + 1);
    }
    std::vector<Row> rows = rows_of(table);
    if (rows.empty()) return;
    if (std::ranges::all_of(rows, [&](const Row& row) { return is_equation(row); })) {
      for (const Row& row : rows) write_equation(table, row);
      return;
    }
    start_part(table, false);
    const std::size_t width = std::ranges::max_element(rows, {}, &Row::size)->size();
    const std::span header = std::span(rows).first(count_header_rows(rows));
    if (is_markdown_) rows.front().resize(width);
    write_row(header);
    if (is_markdown_) {
      continue_part();
      *out_ += '|';
      for (std::size_t i = 0; i < width; ++i) *out_ += " --- |";
    }
    for (Row& row : std::span(rows).subspan(header.size())) {
      continue_part();
      if (is_markdown_) row.resize(std::max(row.size(), std::min(width, spanned_columns)));
      write_row({&row, 1});
    }
  }

  /// A table puts a number such as "(2.1)" beside a formula.
  [[nodiscard]] bool is_equation(const Row& row) const {
    const Box& last = *row.back();
    const std::string_view number = layout_->text_of(layout_->blocks[last.first]);
    if (last.end != last.first + 1 || number.size() < 3 || number.size() > 8 ||
        number.front() != '(' || number.back() != ')' || number.find_first_of("0123456789") == npos)
      return false;
    const auto span = std::ranges::lower_bound(layout_->spans, layout_->blocks[last.first].begin,
                                               {}, &Span::begin);
    return std::ranges::any_of(row, [&](const Box* cell) {
      if (cell == &last || !has_text(cell)) return false;
      const Block& block = layout_->blocks[cell->first];
      return layout_->text_of(block).find_first_of("\\=") != npos ||
             (span != layout_->spans.begin() && (span - 1)->begin >= block.begin);
    });
  }

  void write_equation(std::uint32_t table, const Row& row) {
    start_part(table, false);
    bool starts_line = true;
    for (const Box* cell : row) {
      if (!has_text(cell)) continue;
      for (std::size_t i = cell->first; i < cell->end; ++i) {
        if (!(*is_kept_)[i]) continue;
        write_text(layout_->blocks[i], std::exchange(starts_line, false));
        *out_ += ' ';
      }
    }
    out_->pop_back();
  }

  /// A header has a second row where a cell of its first spans several columns.
  static std::size_t count_header_rows(const std::vector<Row>& rows) {
    const auto is_header = [](const Box* cell) {
      return cell == nullptr || cell->tag == Tag::th || cell->first == cell->end;
    };
    const auto spans = [](const Box* cell) { return cell != nullptr && cell->column_span > 1; };
    const bool has_two =
        rows.size() > 2 && rows[0].size() > 1 && std::ranges::any_of(rows[0], spans) &&
        std::ranges::all_of(rows[0], is_header) && std::ranges::all_of(rows[1], is_header);
    return has_two ? 2 : 1;
  }

  /// Gives a column's own cell, or else a short one that spans it from the left.
  [[nodiscard]] const Box* cell_over(const Row& row, std::size_t column) const {
    constexpr std::uint32_t longest_repeated = 40;
    if (column < row.size() && row[column] != nullptr) return row[column];
    for (std::size_t at = std::min({column, row.size(), spanned_columns}); at-- > 0;) {
      if (!has_text(row[at])) continue;
      const Box& cell = *row[at];
      const std::uint32_t bytes =
          layout_->blocks[cell.end - 1].end - layout_->blocks[cell.first].begin;
      return at + cell.column_span > column && bytes <= longest_repeated ? &cell : nullptr;
    }
    return nullptr;
  }

  /// Writes one row, or the two of a header as one.
  void write_row(std::span<const Row> rows) {
    const Row& row = rows.back();
    for (std::size_t column = 0; column < std::max(row.size(), rows.front().size()); ++column) {
      if (is_markdown_ || column > 0) *out_ += "| ";
      if (const Box* above = rows.size() > 1 ? cell_over(rows.front(), column) : nullptr)
        write_cell(*above);
      if (column < row.size() && row[column] != nullptr) write_cell(*row[column]);
    }
    if (is_markdown_) {
      *out_ += '|';
    } else {
      out_->pop_back();
    }
  }

  /// Each of its blocks is followed by a space.
  void write_cell(const Box& cell) {
    const std::size_t start = out_->size();
    for (std::size_t i = cell.first; i < cell.end; ++i) {
      if (!(*is_kept_)[i]) continue;
      write_text(layout_->blocks[i], false);
      *out_ += ' ';
    }
    if (!is_markdown_ || out_->find('|', start) == npos) return;
    const std::string text = out_->substr(start);
    out_->resize(start);
    for (const char c : text) out_->append(c == '|' ? "\\" : "") += c;
  }

  const Layout* layout_;
  const std::vector<bool>* is_kept_;
  bool is_markdown_;
  Reused<std::string> out_;
  Nesting nesting_;
  Nesting last_nesting_;
};

}  // namespace

std::string render(const Layout& layout, const std::vector<bool>& is_kept, TextFormat format) {
  return Renderer(layout, is_kept, format).render();
}

}  // namespace webkind::extraction
