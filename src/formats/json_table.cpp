#include "formats/json_table.h"

#include <simdjson.h>

#include <map>

namespace webkind {
namespace {

class JsonTable final : public LineTable {
 public:
  explicit JsonTable(std::unique_ptr<LineReader> lines) : LineTable(std::move(lines)) {}

 private:
  std::string parse(Line& line, Row& row) override {
    simdjson::dom::object object;
    const auto code = parser_.parse(line.text).get(object);
    if (code == simdjson::UTF8_ERROR) return "not UTF-8; save the file as UTF-8";
    if (code != simdjson::SUCCESS) {
      return std::string("not one JSON object on one line: ") + simdjson::error_message(code);
    }
    for (const auto [key, value] : object) {
      const std::size_t column = column_of(key);
      if (row.cells.size() <= column) row.cells.resize(column + 1);
      row.cells[column] = value.is_string() ? Cell{std::string(value.get_string().value_unsafe())}
                                            : Cell{simdjson::minify(value), true};
    }
    return {};
  }

  std::size_t column_of(std::string_view key) {
    auto known = positions_.find(key);
    if (known == positions_.end())
      known = positions_.emplace(key, add_column(std::string(key))).first;
    return known->second;
  }

  simdjson::dom::parser parser_;
  std::map<std::string, std::size_t, std::less<>> positions_;
};

}  // namespace

std::unique_ptr<Table> open_json_table(std::unique_ptr<LineReader> lines) {
  return std::make_unique<JsonTable>(std::move(lines));
}

}  // namespace webkind
