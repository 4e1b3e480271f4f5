#include "formats/tables/delimited_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

/// Cuts one row into cells, taking further lines from `lines`, if given, while a quote is open.
class RowSplitter {
 public:
  RowSplitter(std::string first_line, char separator, LineReader* lines)
      : text_(std::move(first_line)), separator_(separator), lines_(lines) {}

  /// Returns false if a quote was never closed; its cell then stands as it was written.
  bool split(std::vector<Cell>& cells) {
    bool is_whole = true;
    for (; position_ <= text_.size() && cells.size() <= limits::columns; ++position_) {
      const std::size_t start = text_.find_first_not_of(' ', position_);
      if (start != npos && text_[start] == '"') {
        if (auto cell = quoted_cell(start + 1)) {
          cells.push_back({std::move(*cell)});
          continue;
        }
        // Much TSV is written without quoting, so there a stray quote is just a character.
        is_whole = is_whole && (separator_ == '\t' || text_.find('"', start + 1) != npos);
      }
      const std::size_t end = std::min(text_.find(separator_, position_), text_.size());
      cells.push_back({text_.substr(position_, end - position_)});
      position_ = end;
    }
    return is_whole;
  }

 private:
  std::optional<std::string> quoted_cell(std::size_t start) {
    const std::size_t length_before = text_.size();
    std::vector<Line> taken;
    std::string cell;
    for (std::size_t at = start; at < text_.size() || take_line(taken); ++at) {
      const bool is_quote = text_[at] == '"';
      if (is_quote) ++at;
      if (is_quote && text_[at] != '"') {
        at = std::min(text_.find_first_not_of(' ', at), text_.size());
        const bool ends_cell = at == text_.size() || text_[at] == separator_;
        const bool swallows_rows = separator_ == '\t' && !taken.empty() && contains(cell, "\t");
        if (!ends_cell || swallows_rows) break;
        position_ = at;
        return cell;
      }
      cell += text_[at];
    }
    text_.resize(length_before);
    for (Line& line : taken | std::views::reverse) lines_->put_back(std::move(line));
    return std::nullopt;
  }

  bool take_line(std::vector<Line>& taken) {
    Line line;
    if (lines_ == nullptr || !lines_->next(line)) return false;
    taken.push_back(std::move(line));
    text_ += '\n';
    text_ += taken.back().text;
    return !taken.back().is_too_long &&
           text_.size() + (taken.size() * sizeof(Line)) <= limits::row_bytes;
  }

  std::string text_;
  std::size_t position_ = 0;
  char separator_;
  LineReader* lines_;
};

/// Cuts a line at any of the separators, since it is not known which one the table has.
std::vector<std::string> words_of_header(std::string line) {
  std::ranges::replace_if(line, [](char c) { return c == ';' || c == '\t'; }, ',');
  std::erase(line, '"');
  const auto cells = split(line, ",");
  return {cells.begin(), cells.end()};
}

class DelimitedTable final : public LineTable {
 public:
  DelimitedTable(std::unique_ptr<LineReader> lines, char usual_separator,
                 const std::vector<std::string>& expected_columns)
      : LineTable(std::move(lines)), separator_(usual_separator) {
    std::string first_line;
    Line line;
    for (std::size_t seen = 0; seen < limits::lines_above_header && this->lines().next(line);) {
      if (trim(line.text).empty()) continue;
      if (take_as_header(line, expected_columns)) return;
      if (seen++ == 0) first_line = to_utf8(first_characters(line.text, 120));
    }
    if (first_line.empty()) return;
    fail_in(name(), fmt::format("no column is named '{}' (the first line is '{}')",
                                join(expected_columns, "' or '"), first_line) +
                        advice_on_columns(expected_columns, words_of_header(first_line)));
  }

 private:
  bool take_as_header(const Line& line, const std::vector<std::string>& expected_columns) {
    const auto is_expected = [&](const Cell& cell) {
      return std::ranges::any_of(expected_columns, [&](const std::string& name) {
        return is_same_column(cell.text, name);
      });
    };
    for (const char separator : {separator_, ',', ';', '\t', '|'}) {
      std::vector<Cell> cells;
      RowSplitter(line.text, separator, nullptr).split(cells);
      if (std::ranges::none_of(cells, is_expected)) continue;
      if (!is_utf8(line.text))
        fail_in(name(), fmt::format("line {}: the header is {}", line.number, not_utf8()));
      separator_ = separator;
      cells.clear();
      RowSplitter(line.text, separator, &lines()).split(cells);
      for (const Cell& cell : cells) add_column(std::string(trim(cell.text)));
      return true;
    }
    return false;
  }

  [[nodiscard]] bool repeats_header(const Row& row) const {
    return columns().size() > 1 &&
           std::ranges::equal(row.cells, columns(), {},
                              [](const Cell& cell) { return trim(cell.text); });
  }

  std::string parse(Line& line, Row& row) override {
    if (!RowSplitter(std::move(line.text), separator_, &lines()).split(row.cells)) {
      return "a quote is not closed";
    }
    while (row.cells.size() > columns().size() && trim(row.cells.back().text).empty()) {
      row.cells.pop_back();
    }
    if (row.cells.size() > columns().size()) {
      return fmt::format("{} cells under a header of {}; quote cells that hold the separator",
                         row.cells.size(), columns().size());
    }
    if (repeats_header(row)) row.cells.clear();
    return {};
  }

  char separator_;
};

}  // namespace

std::unique_ptr<Table> open_delimited_table(std::unique_ptr<LineReader> lines, char usual_separator,
                                            const std::vector<std::string>& expected_columns) {
  return std::make_unique<DelimitedTable>(std::move(lines), usual_separator, expected_columns);
}

}  // namespace webkind
