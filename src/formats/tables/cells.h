#pragma once

#include <string>
#include <vector>

#include "webkind/options.h"

namespace webkind {

/// Appends a line of CSV or TSV. A cell that a spreadsheet would run gets an apostrophe first.
void append_cells(std::string& out, const std::vector<std::string>& cells, OutputFormat format);

/// Rows of cells. The first is the header, and none is longer.
using Grid = std::vector<std::vector<std::string>>;

/// As CSV, as TSV, or aligned for a terminal.
std::string format_grid(const Grid& grid, OutputFormat format);

}  // namespace webkind
