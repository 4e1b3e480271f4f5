#include "formats/tables/parquet_table.h"

namespace webkind {
namespace {

class ParquetTable final : public Table {
 public:
  ParquetTable(const std::filesystem::path& path, const std::vector<std::string>& read_columns)
      : Table(path),
        reader_(load_module<ParquetModule>()->open(path)),
        cells_(reader_->columns(), read_columns) {
    for (std::string& column : reader_->columns()) add_column(std::move(column));
  }

  bool next(Row& row) override {
    while (!rows_ || next_row_ == rows_->size()) {
      next_row_ = 0;
      rows_ = reader_->next();
      if (!rows_) return false;
    }
    row = cells_.row_at(*rows_, next_row_++);
    return true;
  }

 private:
  std::unique_ptr<ParquetReader> reader_;
  ParquetCells cells_;
  std::shared_ptr<const ParquetRows> rows_;
  std::size_t next_row_ = 0;
};

}  // namespace

ParquetCells::ParquetCells(const std::vector<std::string>& columns,
                           const std::vector<std::string>& read_columns) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (is_read(columns[column], read_columns)) read_.push_back(column);
  }
}

Row ParquetCells::row_at(const ParquetRows& rows, std::size_t index) const {
  Row row{.cells = std::vector<Cell>(read_.empty() ? 0 : read_.back() + 1)};
  for (const std::size_t column : read_) row.cells[column] = rows.cell(index, column);
  return row;
}

std::unique_ptr<Table> open_parquet_table(const std::filesystem::path& path,
                                          const std::vector<std::string>& read_columns) {
  return std::make_unique<ParquetTable>(path, read_columns);
}

}  // namespace webkind
