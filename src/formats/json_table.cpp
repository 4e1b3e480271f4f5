#include "formats/json_table.h"
#include <utility>

#include <fmt/format.h>
#include <simdjson.h>

#include <map>
#include <ranges>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "formats/python_json.h"

namespace webkind {
namespace {

Cell cell_of(simdjson::dom::element value) {
  return value.is_string() ? Cell{std::string(value.get_string().value_unsafe())}
                           : Cell{simdjson::minify(value), true};
}

class JsonLines : public LineTable {
 public:
  JsonLines(std::unique_ptr<LineReader> lines, std::vector<std::string> read_columns)
      : LineTable(std::move(lines)), read_columns_(std::move(read_columns)) {}

 protected:
  std::string parse_object(const std::string& text, Row& row) {
    simdjson::dom::object object;
    auto code = parser_.parse(text).get(object);
    if (code == simdjson::UTF8_ERROR) return not_utf8();
    if (code != simdjson::SUCCESS) code = parser_.parse(standard_json(text)).get(object);
    if (code != simdjson::SUCCESS)
      return std::string("not one JSON object on one line: ") + simdjson::error_message(code);
    most_keys_ = std::max(most_keys_, object.size());
    for (const auto [key, value] : object) {
      const auto column = column_of(key);
      if (!column) continue;
      if (row.cells.size() <= *column) row.cells.resize(*column + 1);
      row.cells[*column] = cell_of(value);
    }
    return {};
  }

 private:
  std::string parse(Line& line, Row& row) override {
    std::string cause = parse_object(line.text, row);
    if (!cause.empty() && !std::exchange(has_looked_ahead_, true)) look_ahead_for_columns();
    return cause;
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

  /// Where each row has keys of its own, a column for each would make the work quadratic. So keys
  /// that nobody reads get one only while there are few, for the messages that list them.
  std::optional<std::size_t> column_of(std::string_view key) {
    constexpr std::size_t few_columns = 128;
    if (const auto known = positions_.find(key); known != positions_.end()) return known->second;
    if (columns().size() >= few_columns && !is_read(key, read_columns_)) return std::nullopt;
    if (columns().size() >= std::max(limits::sparse_columns, 2 * most_keys_))
      fail_in(name(), fmt::format("its rows have more than {} different keys; ", columns().size()) +
                          with_options("name those that you need with `keep`"));
    return positions_.emplace(key, add_column(std::string(key))).first->second;
  }

  std::vector<std::string> read_columns_;
  std::size_t most_keys_ = 0;
  simdjson::dom::parser parser_;
  std::map<std::string, std::size_t, std::less<>> positions_;
  bool has_looked_ahead_ = false;
};

/// Cuts an array into its elements as the bytes come, so that its size does not matter.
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

std::string json_pointer_of(std::string_view name) {
  std::string pointer = "/";
  for (const char c : name) {
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else {
      pointer += c == '.' ? '/' : c;
    }
  }
  return pointer;
}

Cell json_field(const std::string& json, std::string_view pointer) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::element value;
  return parser.parse(json).at_pointer(pointer).get(value) == simdjson::SUCCESS ? cell_of(value)
                                                                                : Cell();
}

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
