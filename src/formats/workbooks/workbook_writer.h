#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/temporary_file.h"
#include "formats/tables/table.h"

namespace webkind {

/// Appends a row of a sheet as one line of XML. Only cells that are JSON numbers or booleans become
/// values. All else is text, which a spreadsheet never runs.
void append_sheet_row(std::string& out, std::span<const Cell> cells, bool is_header = false);

/// Collects rows in a temporary file, and packs them as a workbook of one sheet.
class WorkbookWriter {
 public:
  WorkbookWriter();

  /// Throws Error, with the cause alone, past the rows that a sheet can have.
  void add(std::string_view rows);
  void pack(const std::filesystem::path& path) const;

 private:
  TemporaryFile sheet_;
  std::size_t rows_ = 0;
};

}  // namespace webkind
