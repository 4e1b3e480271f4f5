#pragma once

#include <memory>

#include "formats/tables/table.h"

namespace webkind {

/// Opens a sheet of an .xlsx file, by its name or its number from 1, or else the first that is
/// shown. The header is the first row that names one of `expected_columns`. A cell whose column
/// `is_read` denies may be left empty.
std::unique_ptr<Table> open_workbook(const std::filesystem::path& path, const std::string& sheet,
                                     const std::vector<std::string>& expected_columns,
                                     const std::vector<std::string>& read_columns);

}  // namespace webkind
