#pragma once

#include <string>
#include <vector>

#include "record/field.h"

namespace webkind {

/// Shows records to a person: a line for each, with its details on lines below. The answers come
/// first, because their widths are known before any input is, so the table streams.
class TerminalTable {
 public:
  explicit TerminalTable(RecordShape shape);

  void append_header(std::string& out, const std::vector<std::string>& kept_names) const;
  void append_row(std::string& out, const Record& record,
                  const std::vector<std::string>& kept) const;

 private:
  void append_aligned(std::string& out, const std::vector<std::string>& cells) const;

  RecordShape shape_;
  std::vector<std::size_t> label_widths_;
};

}  // namespace webkind
