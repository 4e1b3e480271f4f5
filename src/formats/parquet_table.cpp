#include "formats/parquet_table.h"

#include "formats/parquet_module.h"

namespace webkind {
namespace {

class ParquetTable final : public Table {
 public:
  ParquetTable(const std::filesystem::path& path, const std::vector<std::string>& read_columns)
      : Table(path), reader_(load_module<ParquetModule>()->open(path)) {
    for (const std::string& column : reader_->columns()) {
      const std::size_t index = add_column(column);
      if (is_read(column, read_columns)) read_.push_back(index);
    }
  }

  bool next(Row& row) override {
    while (!rows_ || next_row_ == rows_->size()) {
      next_row_ = 0;
      rows_ = reader_->next();
      if (!rows_) return false;
    }
    row = {.cells = std::vector<Cell>(columns().size())};
    for (const std::size_t column : read_) row.cells[column] = rows_->cell(next_row_, column);
    ++next_row_;
    return true;
  }

 private:
  std::unique_ptr<ParquetReader> reader_;
  std::vector<std::size_t> read_;
  std::shared_ptr<const ParquetRows> rows_;
  std::size_t next_row_ = 0;
};

}  // namespace

std::unique_ptr<Table> open_parquet_table(const std::filesystem::path& path,
                                          const std::vector<std::string>& read_columns) {
  return std::make_unique<ParquetTable>(path, read_columns);
}

}  // namespace webkind
