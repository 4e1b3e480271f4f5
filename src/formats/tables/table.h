#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"

namespace webkind {

struct Cell {
  std::string text;
  /// Says whether `text` is the JSON of something other than a string.
  bool is_json = false;
};

/// Where a workbook's cell leads.
struct CellLink {
  std::size_t column = 0;
  std::string target;
};

struct Row {
  /// The cells are in the order of the table's columns, and trailing ones may be missing.
  std::vector<Cell> cells;
  std::optional<Fault> fault;
  /// Says whether a proxy's log has the request as denied.
  bool was_denied = false;
  /// Says whether its only fault is bytes that are no UTF-8, for which its cells have U+FFFD.
  bool has_bad_bytes = false;
  std::vector<CellLink> links;
};

/// Rows that have only been cut from their file, so that any thread can parse them.
class RawRows {
 public:
  /// Gets each row, with the table's columns as they are by then.
  using Take = std::function<void(Row& row, const std::vector<std::string>& columns)>;

  RawRows(const RawRows&) = delete;
  RawRows& operator=(const RawRows&) = delete;
  virtual ~RawRows() = default;

  virtual void parse(const Take& take) const = 0;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 protected:
  RawRows(std::size_t size, std::size_t bytes) : size_(size), bytes_(bytes) {}

 private:
  std::size_t size_;
  std::size_t bytes_;
};

/// Gives the rows of a file in any format. It assumes nothing of how they are stored, so a
/// columnar file can be a table too.
class Table {
 public:
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  /// Reads the next row that is not empty. A bad row carries a fault, and the next one is read as
  /// usual.
  virtual bool next(Row& row) = 0;
  /// Gives the next rows unparsed, or null where they or the end must come through `next`. The
  /// table does not learn of columns that they add.
  virtual std::unique_ptr<RawRows> next_raw(std::size_t /*most_rows*/) { return nullptr; }
  /// Says whether more rows are at hand without waiting for a pipe's writer.
  [[nodiscard]] virtual bool is_ready() const { return true; }
  /// Gives the share of the file that it has read, where it can tell.
  [[nodiscard]] virtual std::optional<double> fraction_read() const { return std::nullopt; }

  /// Names the columns that records carry unless the user names others.
  [[nodiscard]] virtual std::vector<std::string> usual_kept_columns() const { return {}; }

  /// JSON Lines can add columns with any row.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }

 protected:
  explicit Table(std::filesystem::path name) : name_(std::move(name)) {}

  std::size_t add_column(std::string name);

 private:
  std::filesystem::path name_;
  std::vector<std::string> columns_;
};

/// Says whether two names differ at most as "form_index" and " Form Index" do.
bool is_same_column(std::string_view a, std::string_view b);

/// Finds the column of exactly this name, or else one that `is_same_column`. Throws Error about
/// `file` if two fit equally.
std::optional<std::size_t> find_column(const std::vector<std::string>& columns,
                                       std::string_view name, const std::filesystem::path& file);

/// Says whether `read_columns` names this column or a field within it. An empty list names all.
bool is_read(std::string_view column, const std::vector<std::string>& read_columns);

/// Gives the end of the message for a table that has none of the `expected` columns.
std::string advice_on_columns(const std::vector<std::string>& expected,
                              const std::vector<std::string>& present);

}  // namespace webkind
