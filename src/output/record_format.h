#pragma once

#include <string>
#include <vector>

#include "output/terminal_table.h"
#include "record/record_columns.h"
#include "webkind/options.h"

namespace webkind {

/// Turns records into lines of output. It holds no state, so threads share it.
class RecordFormat {
 public:
  /// For labelling, the kept columns of JSON Lines are fields of the row itself, so that `train`
  /// can read it.
  RecordFormat(OutputFormat format, const RecordShape& shape, bool is_for_labelling);

  /// The line above the first record, whose kept columns are `kept`; empty for JSON Lines.
  [[nodiscard]] std::string header(const std::vector<std::string>& kept) const;
  /// Except in JSON Lines, the record's columns stand in the order of `kept`.
  void append(std::string& out, const Record& record, const std::vector<std::string>& kept) const;

 private:
  void append_line(std::string& out, std::vector<Cell> cells, bool is_header) const;

  OutputFormat format_;
  RecordColumns columns_;
  TerminalTable table_;
  bool is_for_labelling_;
};

}  // namespace webkind
