#pragma once

#include <memory>

#include "formats/line_table.h"

namespace webkind {

/// JSON Lines: an object on each line, whose keys are the columns.
std::unique_ptr<Table> open_json_table(std::unique_ptr<LineReader> lines);

}  // namespace webkind
