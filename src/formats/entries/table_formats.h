#pragma once

#include <memory>

#include "formats/tables/table.h"
#include "webkind/options.h"

namespace webkind {

/// Gives the format that the extension of `path` names, or a list where it names none.
InputFormat format_of(const std::filesystem::path& path);

/// Says how to find the rows of a file.
struct TableLayout {
  InputFormat format = InputFormat::list;
  /// A header is the first line that names one of these. The lines of a list have the first as
  /// their column, and fastText lines have that and "label".
  std::vector<std::string> expected_columns;
  std::string encoding;
  std::string sheet;
  /// Where there are any, a columnar file may leave all other columns empty.
  std::vector<std::string> read_columns;
};

/// Opens a file in any input format.
std::unique_ptr<Table> open_table(const std::filesystem::path& path, const TableLayout& layout);

}  // namespace webkind
