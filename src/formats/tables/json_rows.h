#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/tables/table.h"

namespace webkind {

class ParsedJson;

/// Makes rows of JSON objects, with a column for each key. Every verb reads its JSON through it.
class JsonRowReader {
 public:
  /// Only the cells that `is_read` finds in `read_columns` are filled in. `file` is for messages.
  JsonRowReader(std::filesystem::path file, std::vector<std::string> read_columns);

  /// Fills an empty row. Returns what is wrong with the object, if anything.
  std::string read(std::string_view object, Row& row);

  /// Any row may add columns at the end.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

 private:
  void read_members(const ParsedJson& object, Row& row);
  /// Gives nothing for a key that is not read.
  std::optional<std::size_t> column_of(std::string_view key);

  std::filesystem::path file_;
  std::vector<std::string> read_columns_;
  std::vector<std::string> columns_;
  std::map<std::string, std::optional<std::size_t>, std::less<>> index_;
  std::size_t most_keys_ = 0;
};

/// Turns a name such as "metadata.url" into the JSON pointer "/metadata/url".
std::string json_pointer_of(std::string_view name);

/// Gives what a pointer names within some JSON, or an empty cell where there is no such field.
Cell json_field(std::string_view json, std::string_view pointer);

/// Says whether the text is one JSON object.
bool is_json_object(std::string_view text);

}  // namespace webkind
