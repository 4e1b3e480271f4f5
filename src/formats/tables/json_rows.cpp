#include "formats/tables/json_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/utf8.h"
#include "formats/json/json_parser.h"
#include "formats/tables/line_table.h"

namespace webkind {
namespace {

Cell cell_of(simdjson::dom::element value) {
  return value.is_string() ? Cell{std::string(value.get_string().value_unsafe())}
                           : Cell{simdjson::minify(value), true};
}

}  // namespace

JsonRowReader::JsonRowReader(std::filesystem::path file, std::vector<std::string> read_columns)
    : file_(std::move(file)), read_columns_(std::move(read_columns)) {}

std::string JsonRowReader::read(std::string_view object, Row& row) {
  const ParsedJson parsed(object);
  const auto code = parsed.root().get_object().error();
  if (code == simdjson::UTF8_ERROR) {
    const ParsedJson repaired(to_utf8(object));
    row.has_bad_bytes = repaired.root().is_object();
    if (row.has_bad_bytes) read_members(repaired, row);
    return not_utf8();
  }
  // The parser's words for a wrong structure say no more than ours, and call it fatal.
  if (code == simdjson::TAPE_ERROR) return "not one JSON object on one line";
  if (code != simdjson::SUCCESS)
    return std::string("not one JSON object on one line: ") + simdjson::error_message(code);
  read_members(parsed, row);
  return {};
}

void JsonRowReader::read_members(const ParsedJson& object, Row& row) {
  const simdjson::dom::object members = object.root().get_object();
  most_keys_ = std::max(most_keys_, members.size());
  for (const auto [key, value] : members) {
    const auto column = column_of(key);
    if (!column) continue;
    if (row.cells.size() <= *column) row.cells.resize(*column + 1);
    row.cells[*column] = cell_of(value);
  }
}

// Where each row has keys of its own, a column for each would make the work quadratic. So keys that
// nobody reads get one only while there are few, for the messages that list them.
std::optional<std::size_t> JsonRowReader::column_of(std::string_view key) {
  constexpr std::size_t few_columns = 128;
  if (const auto known = index_.find(key); known != index_.end()) return known->second;
  const std::size_t count = columns_.size();
  const auto column = is_read(key, read_columns_) ? std::optional(count) : std::nullopt;
  if (!column && count >= few_columns) return std::nullopt;
  if (count >= std::clamp(2 * most_keys_, limits::sparse_columns, limits::columns))
    fail_in(file_, fmt::format("its rows have more than {} different keys; ", count) +
                       with_options("name those that you need with `keep`"));
  columns_.emplace_back(key);
  index_.emplace(key, column);
  return column;
}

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

Cell json_field(std::string_view json, std::string_view pointer) {
  if (json.empty()) return {};
  const ParsedJson parsed(json);
  simdjson::dom::element value;
  return parsed.root().at_pointer(pointer).get(value) == simdjson::SUCCESS ? cell_of(value)
                                                                           : Cell();
}

bool is_json_object(std::string_view text) { return ParsedJson(text).root().is_object(); }

}  // namespace webkind
