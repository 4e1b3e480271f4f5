#include "formats/tables/parquet_table.h"

#include <algorithm>
#include <utility>

namespace webkind {
namespace {

/// What all rows of one file share.
struct ParquetColumns {
  std::vector<std::string> names;
  ParquetCells cells;
};

class RawParquetRows final : public RawRows {
 public:
  RawParquetRows(std::shared_ptr<const ParquetColumns> columns,
                 std::shared_ptr<const ParquetRows> rows, std::size_t first, std::size_t count)
      : RawRows(count, rows->bytes() / rows->size() * count),
        columns_(std::move(columns)),
        rows_(std::move(rows)),
        first_(first) {}

  void parse(const Take& take) const override {
    for (std::size_t index = first_; index < first_ + size(); ++index) {
      Row row = columns_->cells.row_at(*rows_, index);
      take(row, columns_->names);
    }
  }

 private:
  std::shared_ptr<const ParquetColumns> columns_;
  std::shared_ptr<const ParquetRows> rows_;
  std::size_t first_;
};

class ParquetTable final : public Table {
 public:
  ParquetTable(const std::filesystem::path& path, const std::vector<std::string>& read_columns)
      : Table(path), reader_(load_module<ParquetModule>()->open(path, read_columns)) {
    for (std::string& column : reader_->columns()) add_column(std::move(column));
    shared_ = std::make_shared<ParquetColumns>(columns(), ParquetCells(columns(), read_columns));
  }

  bool next(Row& row) override {
    if (!has_rows()) return false;
    row = shared_->cells.row_at(*rows_, next_row_++);
    return true;
  }

  std::unique_ptr<RawRows> next_raw(std::size_t most_rows) override {
    if (!has_rows()) return nullptr;
    const std::size_t count = std::min(most_rows, rows_->size() - next_row_);
    const std::size_t first = std::exchange(next_row_, next_row_ + count);
    return std::make_unique<RawParquetRows>(shared_, rows_, first, count);
  }

 private:
  bool has_rows() {
    while (!rows_ || next_row_ == rows_->size()) {
      next_row_ = 0;
      rows_ = reader_->next(Chores::of_run());
      if (!rows_) return false;
    }
    return true;
  }

  std::unique_ptr<ParquetReader> reader_;
  std::shared_ptr<const ParquetColumns> shared_;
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
