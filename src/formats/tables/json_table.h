#pragma once

#include <memory>

#include "formats/tables/line_table.h"

namespace webkind {

/// Opens JSON Lines, where each key is a column. With `may_be_array`, the file may be one array of
/// objects instead, or of strings, which then have the column `string_column`. A key that
/// `is_read` denies may be left out.
std::unique_ptr<Table> open_json_table(std::unique_ptr<LineReader> lines, bool may_be_array,
                                       const std::string& string_column,
                                       const std::vector<std::string>& read_columns);

}  // namespace webkind
