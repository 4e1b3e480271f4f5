#include "formats/tables/json_table.h"

#include <ranges>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/json/json.h"
#include "formats/tables/json_rows.h"

namespace webkind {
namespace {

class JsonLines : public LineTable {
 public:
  JsonLines(std::unique_ptr<LineReader> lines, std::vector<std::string> read_columns)
      : LineTable(std::move(lines)), reader_(name(), std::move(read_columns)) {}

 protected:
  std::string parse_object(const std::string& text, Row& row) {
    std::string cause = reader_.read(text, row);
    while (columns().size() < reader_.columns().size())
      add_column(reader_.columns()[columns().size()]);
    return cause;
  }

 private:
  std::string parse(Line& line, Row& row) override {
    std::string cause = parse_object(line.text, row);
    if (!cause.empty() && !std::exchange(has_looked_ahead_, true)) look_ahead_for_columns();
    return cause;
  }

  [[nodiscard]] LineParser line_parser() const override {
    return [reader = reader_](std::string_view line, Row& row,
                              std::vector<std::string>& names) mutable {
      std::string cause = reader.read(line, row);
      while (names.size() < reader.columns().size())
        names.push_back(reader.columns()[names.size()]);
      return cause;
    };
  }

  [[nodiscard]] bool keeps_blank_rows() const final { return true; }

  /// A header is written before the first record, which a bad first row would leave without
  /// columns.
  void look_ahead_for_columns() {
    std::vector<Line> ahead;
    for (Line line; columns().empty() && ahead.size() < limits::lines_above_header && is_ready() &&
                    lines().next(line);) {
      Row ignored;
      parse_object(ahead.emplace_back(line).text, ignored);
    }
    for (Line& line : ahead | std::views::reverse) lines().put_back(std::move(line));
  }

  JsonRowReader reader_;
  bool has_looked_ahead_ = false;
};

/// Cuts an array into its elements as the bytes come, so that its size does not matter and a bad
/// element costs only itself. simdjson needs a whole array in memory.
class JsonArray final : public JsonLines {
 public:
  JsonArray(std::unique_ptr<LineReader> lines, const std::string& string_column,
            std::vector<std::string> read_columns)
      : JsonLines(std::move(lines), std::move(read_columns)),
        string_key_('{' + json_string(string_column) + ':') {}

 private:
  bool next_line(Line& line) override {
    line = {.number = line_number_};
    for (std::string_view bytes; !(bytes = lines().peek()).empty();) {
      std::size_t used = 0;
      bool has_ended = false;
      while (used < bytes.size() && !has_ended) has_ended = take(bytes[used++], line);
      lines().skip(used);
      if (!has_ended) continue;
      lines().decode(line.text);
      return true;
    }
    if (depth_ > 0) fail_in(name(), "the JSON array is cut off");
    return false;
  }

  [[nodiscard]] LineParser line_parser() const override { return {}; }

  /// Returns true for the byte after an element.
  bool take(char byte, Line& element) {
    if (byte == '\n') ++line_number_;
    const bool is_inside = depth_ > 0;
    if (is_in_string_) {
      is_in_string_ = is_escaped_ || byte != '"';
      is_escaped_ = !is_escaped_ && byte == '\\';
    } else if (byte == '"') {
      is_in_string_ = true;
    } else if (byte == '[' || byte == '{') {
      ++depth_;
    } else if (is_inside && (byte == ']' || byte == '}') ? --depth_ == 0
                                                         : byte == ',' && depth_ == 1) {
      return true;
    }
    if (!is_inside || (element.text.empty() && is_space(byte))) return false;
    if (element.text.empty()) element.number = line_number_;
    element.is_too_long = element.text.size() == limits::row_bytes;
    if (!element.is_too_long) element.text += byte;
    return false;
  }

  std::string parse(Line& line, Row& row) override {
    return parse_object(line.text.starts_with('"') ? string_key_ + line.text + '}' : line.text,
                        row);
  }

  std::string string_key_;
  std::size_t line_number_ = 1;
  std::size_t depth_ = 0;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

}  // namespace

std::unique_ptr<Table> open_json_table(std::unique_ptr<LineReader> lines, bool may_be_array,
                                       const std::string& string_column,
                                       const std::vector<std::string>& read_columns) {
  std::string_view start = may_be_array ? lines->peek() : "";
  if (start.starts_with(utf8_bom)) start.remove_prefix(utf8_bom.size());
  if (trim(start).starts_with('['))
    return std::make_unique<JsonArray>(std::move(lines), string_column, read_columns);
  return std::make_unique<JsonLines>(std::move(lines), read_columns);
}

}  // namespace webkind
