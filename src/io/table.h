#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "io/line_reader.h"
#include "webkind/options.h"

namespace webkind {

struct Cell {
  std::string text;
  /// Whether `text` is the JSON of something other than a string.
  bool is_json = false;
};

struct Row {
  /// In the order of the table's columns; trailing ones may be missing.
  std::vector<Cell> cells;
  std::optional<Fault> fault;
};

/// Reads the rows that are not empty. A bad row carries a fault, and the next one is read as usual.
class Table {
 public:
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  bool next(Row& row);

  /// JSON Lines can add columns with any row.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// The column of exactly this name, else one that `is_same_column`.
  /// Throws Error if two fit equally.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;
  /// Those that records carry unless others are named.
  [[nodiscard]] virtual std::vector<std::string> usual_kept_columns() const { return {}; }
  [[nodiscard]] bool is_ready() const { return lines_->is_ready(); }
  [[nodiscard]] const std::filesystem::path& name() const { return lines_->name(); }

 protected:
  explicit Table(std::unique_ptr<LineReader> lines) : lines_(std::move(lines)) {}

  /// Fills `row` from `line` and any lines that continue it. Returns what is wrong, if anything.
  virtual std::string parse(Line& line, Row& row) = 0;

  LineReader& lines() { return *lines_; }
  std::size_t add_column(std::string name);

 private:
  std::unique_ptr<LineReader> lines_;
  std::vector<std::string> columns_;
  Line line_;
};

/// Whether two names differ at most as "form_index" and " Form Index" do.
bool is_same_column(std::string_view a, std::string_view b);

/// What the extension of `path` says; a list where it says nothing.
InputFormat format_of(const std::filesystem::path& path);

/// Opens a file in any input format. The header of a CSV or TSV file is the first line that
/// names one of `expected_columns`. A list has the one column `line_column`; fastText lines have
/// that and "label".
std::unique_ptr<Table> open_table(const std::filesystem::path& path, InputFormat format,
                                  const std::vector<std::string>& expected_columns,
                                  const std::string& line_column);

}  // namespace webkind
