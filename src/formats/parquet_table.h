#pragma once

#include <memory>

#include "formats/table.h"

namespace webkind {

/// Only the cells of `read_columns` are filled in, or all where it is empty. A name there may be
/// that of a field within a column.
std::unique_ptr<Table> open_parquet_table(const std::filesystem::path& path,
                                          const std::vector<std::string>& read_columns);

}  // namespace webkind
