// minizip and libxml2 do the reading, and this file only finds the cells (ECMA-376, part 1, section
// 18). FreeXL would do that too, but it silently drops the inline strings that pandas writes.

#include "formats/workbooks/workbook.h"

#include <fmt/chrono.h>

#include <charconv>
#include <cmath>
#include <map>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/workbooks/xml_part.h"

namespace webkind {
namespace {

template <class Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// Joins the value or the runs of text within the current element, without any phonetic guide.
std::string text_within(XmlPart& xml) {
  std::string text;
  bool is_guide = false;
  for (const int depth = xml.depth(); xml.next(depth);) {
    is_guide = is_guide || xml.name() == "rPh";
    if (!is_guide && (xml.name() == "t" || xml.name() == "v")) text += xml.text();
  }
  return text;
}

bool shows_a_date(std::string_view format) {
  char closer = 0;
  for (const char c : to_lower(format)) {
    if (closer != 0) {
      if (c == closer) closer = 0;
    } else if (c == '"' || c == '[') {
      closer = c == '[' ? ']' : c;
    } else if (c == 'y' || c == 'd' || c == 'h') {
      return true;
    }
  }
  return false;
}

/// Says for each style whether its numbers are dates.
std::vector<bool> read_date_styles(XmlPart xml) {
  std::map<int, bool> own_formats;
  std::vector<bool> styles;
  while (xml.next()) {
    if (xml.name() == "numFmt")
      own_formats[number_in<int>(xml.attribute("numFmtId"))] =
          shows_a_date(xml.attribute("formatCode"));
    if (xml.name() != "cellXfs") continue;
    for (const int depth = xml.depth(); xml.next(depth);) {
      const int format = number_in<int>(xml.attribute("numFmtId"));
      if (xml.name() == "xf")
        styles.push_back(own_formats.contains(format) ? own_formats[format]
                                                      : format >= 14 && format <= 22);
    }
  }
  return styles;
}

/// Gives the column of a reference such as "AB7", from 0.
std::size_t column_of(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (is_upper(letter)) column = (26 * column) + static_cast<std::size_t>(letter - 'A' + 1);
  }
  return column - 1;
}

class Sheet final : public Table {
 public:
  Sheet(const ZipArchive& zip, const std::string& sheet,
        const std::vector<std::string>& expected_columns,
        const std::vector<std::string>& read_columns)
      : Table(zip.path()), xml_(zip, part_of(zip, sheet)) {
    if (is_among("xl/styles.xml", zip.entries()))
      is_date_style_ = read_date_styles({zip, "xl/styles.xml"});
    if (is_among("xl/sharedStrings.xml", zip.entries())) {
      for (XmlPart strings(zip, "xl/sharedStrings.xml"); strings.next();) {
        if (strings.name() != "si") continue;
        shared_text_ += text_within(strings);
        shared_starts_.push_back(shared_text_.size());
      }
    }
    read_header(expected_columns);
    for (const std::string& column : columns())
      is_unread_.push_back(!is_read(column, read_columns));
  }

  bool next(Row& row) override {
    while (xml_.next()) {
      if (xml_.name() != "row") continue;
      row = read_row();
      while (!columns().empty() && columns().size() < row.cells.size()) add_column("");
      if (row.fault || !row.cells.empty()) return true;
    }
    return false;
  }

 private:
  /// A cell whose shared string has not been copied yet, since a row may name it many times.
  struct FoundCell {
    Cell own;
    std::string_view shared;
    std::size_t column = 0;
  };

  Row read_row() {
    const std::string number = xml_.attribute("r");
    row_number_ = number.empty() ? row_number_ + 1 : number_in<std::size_t>(number);
    std::vector<FoundCell> found;
    std::size_t bytes = 0;
    std::size_t column = 0;
    for (const int depth = xml_.depth(); xml_.next(depth);) {
      if (xml_.name() != "c" || bytes > limits::row_bytes) continue;
      if (const std::string reference = xml_.attribute("r"); !reference.empty())
        column = column_of(reference);
      if (column >= limits::columns || found.size() == limits::columns)
        fail_in(name(), "a cell lies outside the sheet");
      FoundCell& cell = found.emplace_back(read_cell());
      cell.column = column++;
      bytes += cell.own.text.size() + cell.shared.size();
    }
    if (bytes > limits::row_bytes) {
      return {.fault = Fault::error(reason::too_large,
                                    fmt::format("{}: row {}: larger than {} MiB", name().string(),
                                                row_number_, limits::row_bytes >> 20U))};
    }
    Row row;
    for (FoundCell& cell : found) {
      if (trim(cell.own.text).empty() && trim(cell.shared).empty()) continue;
      row.cells.resize(std::max(row.cells.size(), cell.column + 1));
      if (cell.column < is_unread_.size() && is_unread_[cell.column]) continue;
      cell.own.text += cell.shared;
      row.cells[cell.column] = std::move(cell.own);
    }
    return row;
  }

  std::string part_of(const ZipArchive& zip, const std::string& wanted) {
    std::vector<std::string> names;
    std::string by_name;
    std::string by_number;
    for (XmlPart book(zip, "xl/workbook.xml"); book.next();) {
      if (book.name() == "workbookPr")
        counts_from_1904_ = is_among(book.attribute("date1904"), std::array{"1", "true"});
      if (book.name() != "sheet") continue;
      names.push_back(book.attribute("name"));
      const bool is_shown = !contains(to_lower(book.attribute("state")), "hidden");
      if (by_name.empty() &&
          (wanted.empty() ? is_shown : equal_ignoring_case(names.back(), wanted)))
        by_name = book.attribute("id");
      if (wanted == std::to_string(names.size())) by_number = book.attribute("id");
    }
    for (XmlPart links(zip, "xl/_rels/workbook.xml.rels"); links.next();) {
      if (links.name() != "Relationship" ||
          links.attribute("Id") != (by_name.empty() ? by_number : by_name))
        continue;
      const std::string target = links.attribute("Target");
      return target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    fail_in(name(),
            fmt::format("no sheet is named '{}' (there are: {})", wanted, join(names, ", ")));
  }

  void read_header(const std::vector<std::string>& expected_columns) {
    const auto is_expected = [&](const Cell& cell) {
      return std::ranges::any_of(expected_columns, [&](const std::string& each) {
        return is_same_column(cell.text, each);
      });
    };
    std::vector<std::string> first_row;
    Row row;
    for (std::size_t seen = 0; seen < limits::lines_above_header && next(row); ++seen) {
      const bool is_header = std::ranges::any_of(row.cells, is_expected);
      for (const Cell& cell : row.cells) {
        if (is_header) add_column(std::string(trim(cell.text)));
        if (seen == 0) first_row.emplace_back(first_characters(cell.text, 120));
      }
      if (is_header) return;
    }
    std::string advice = advice_on_columns(expected_columns, first_row);
    if (!advice.ends_with('?')) advice += with_options(", or choose another `sheet`");
    fail_in(name(), fmt::format("no column is named '{}' (the first row is '{}'){}",
                                join(expected_columns, "' or '"), join(first_row, ", "), advice));
  }

  FoundCell read_cell() {
    const std::string type = xml_.attribute("t");
    const auto style = number_in<std::size_t>(xml_.attribute("s"));
    std::string value = text_within(xml_);
    if (value.empty()) return {};
    if (type != "s") return {cell_of(std::move(value), type, style)};
    const auto index = number_in<std::size_t>(value);
    if (index >= shared_starts_.size() - 1)
      fail_in(name(), "a cell names a text that the workbook lacks");
    const std::size_t start = shared_starts_[index];
    return {.shared =
                std::string_view(shared_text_).substr(start, shared_starts_[index + 1] - start)};
  }

  [[nodiscard]] Cell cell_of(std::string value, std::string_view type, std::size_t style) const {
    if (type == "b") return {value == "0" ? "false" : "true", true};
    const auto number = number_in<double>(value);
    if ((!type.empty() && type != "n") || !std::isfinite(number)) return {std::move(value)};
    constexpr double days_until_9999 = 2958465;
    if (style < is_date_style_.size() && is_date_style_[style] && number >= 0 &&
        number < days_until_9999)
      return {date_of(number)};
    return {fmt::format("{}", number), true};
  }

  [[nodiscard]] std::string date_of(double days) const {
    using namespace std::chrono;
    const sys_days start = counts_from_1904_ ? 1904y / January / 1 : 1899y / December / 30;
    const sys_seconds time = start + seconds(std::llround(days * 86400));
    if (days < 1) return fmt::format("{:%T}", time);
    return time == floor<std::chrono::days>(time) ? fmt::format("{:%F}", time)
                                                  : fmt::format("{:%F %T}", time);
  }

  bool counts_from_1904_ = false;
  XmlPart xml_;
  std::vector<bool> is_unread_;
  std::size_t row_number_ = 0;
  /// The shared strings, end to end. The last start is the end of the last string.
  std::string shared_text_;
  std::vector<std::size_t> shared_starts_{0};
  std::vector<bool> is_date_style_;
};

}  // namespace

std::unique_ptr<Table> open_workbook(const std::filesystem::path& path, const std::string& sheet,
                                     const std::vector<std::string>& expected_columns,
                                     const std::vector<std::string>& read_columns) {
  return std::make_unique<Sheet>(ZipArchive(path), sheet, expected_columns, read_columns);
}

}  // namespace webkind
