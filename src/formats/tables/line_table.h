#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "formats/streams/line_reader.h"
#include "formats/tables/line_batch.h"
#include "formats/tables/table.h"

namespace webkind {

/// A table in a text file, where each row starts on a line of its own.
class LineTable : public Table {
 public:
  bool next(Row& row) final;
  std::unique_ptr<RawRows> next_raw(std::size_t most_rows) final;
  [[nodiscard]] bool is_ready() const override { return lines_->is_ready(); }

  [[nodiscard]] std::optional<double> fraction_read() const final {
    return lines_->fraction_read();
  }

 protected:
  explicit LineTable(std::unique_ptr<LineReader> lines)
      : Table(lines->name()), lines_(std::move(lines)) {}

  /// Fills `row` from `line` and any lines that continue it. Returns what is wrong, if anything.
  virtual std::string parse(Line& line, Row& row) = 0;

  /// Does what `parse` does, apart from the table, and may add columns. A copy has its own state.
  using LineParser = std::function<std::string(std::string_view line, Row& row,
                                               std::vector<std::string>& columns)>;
  /// Gives none unless each line that holds something is one row.
  [[nodiscard]] virtual LineParser line_parser() const { return {}; }

  /// Says whether a row counts though all its cells are blank. In most formats it is a gap.
  [[nodiscard]] virtual bool keeps_blank_rows() const { return false; }
  /// Gives the text of the next row, or of its first line.
  virtual bool next_line(Line& line) { return lines_->next(line); }

  LineReader& lines() { return *lines_; }

 private:
  struct Snapshot;
  class RawLines;

  std::unique_ptr<LineReader> lines_;
  Line line_;
  std::shared_ptr<const Snapshot> snapshot_;
  /// What `next_raw` has met after its last rows, and leaves to `next`.
  bool has_ended_ = false;
  std::exception_ptr failure_;
};

/// Gives the cause for a line that is not UTF-8.
std::string not_utf8();

}  // namespace webkind
