#pragma once

#include <memory>

#include "formats/table.h"
#include "webkind/options.h"

namespace webkind {

/// Gives the format that the extension of `path` names, or a list where it names none.
InputFormat format_of(const std::filesystem::path& path);

/// Opens a file in any input format. The header of a CSV or TSV file is the first line that
/// names one of `expected_columns`. A list has the one column `line_column`; fastText lines have
/// that and "label".
std::unique_ptr<Table> open_table(const std::filesystem::path& path, InputFormat format,
                                  const std::vector<std::string>& expected_columns,
                                  const std::string& line_column);

}  // namespace webkind
