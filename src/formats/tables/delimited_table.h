#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/tables/line_table.h"

namespace webkind {

/// CSV (RFC 4180) or TSV. The header is the first line that names one of `expected_columns`;
/// it also shows the separator: a comma, semicolon, tab or bar.
std::unique_ptr<Table> open_delimited_table(std::unique_ptr<LineReader> lines, char usual_separator,
                                            const std::vector<std::string>& expected_columns);

}  // namespace webkind
