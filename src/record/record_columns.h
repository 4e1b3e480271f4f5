#pragma once

#include <string>
#include <vector>

#include "formats/tables/table.h"
#include "record/layout.h"

namespace webkind {

/// The flat columns that records have in CSV, TSV and workbooks. Threads share it.
class RecordColumns {
 public:
  explicit RecordColumns(RecordShape shape);
  RecordColumns(const RecordColumns&) = delete;
  RecordColumns& operator=(const RecordColumns&) = delete;
  ~RecordColumns() = default;

  void append_names(std::vector<Cell>& cells) const;
  void append_cells(std::vector<Cell>& cells, const Record& record) const;

 private:
  struct FlatColumn {
    std::string name;
    /// The objects that lead from the record to the value, and then its own slot.
    std::vector<const Slot*> path;
  };

  void add_columns(const FlatColumn& parent, const Slot& object);

  RecordShape shape_;
  Slot layout_;
  std::vector<FlatColumn> columns_;
};

}  // namespace webkind
