#pragma once

#include <memory>

#include "formats/tables/parquet_module.h"
#include "formats/tables/table.h"

namespace webkind {

/// Makes rows in which only the cells that `is_read` finds in `read_columns` are filled in.
class ParquetCells {
 public:
  ParquetCells(const std::vector<std::string>& columns,
               const std::vector<std::string>& read_columns);

  [[nodiscard]] Row row_at(const ParquetRows& rows, std::size_t index) const;

 private:
  std::vector<std::size_t> read_;
};

/// Only the cells of `read_columns` are filled in, or all where it is empty. A name there may be
/// that of a field within a column.
std::unique_ptr<Table> open_parquet_table(const std::filesystem::path& path,
                                          const std::vector<std::string>& read_columns);

}  // namespace webkind
