#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/fault.h"
#include "formats/tables/table.h"
#include "tasks/item.h"

// What a row's record keeps of the one that an earlier pass gave it.

namespace webkind {

/// Appends the JSON object `row` with `record` as its record. That keeps the fields, predictions
/// and tags that only an earlier record of the row has.
void append_with_record(std::string& out, std::string_view row, std::string_view record);

/// What an earlier pass found amiss with a row. Its text alone may not show that again.
struct EarlierVerdict {
  /// `field` gives a field of the earlier record by its name, or an empty cell.
  static EarlierVerdict of(const std::function<Cell(const std::string&)>& field);

  /// Adds its warnings to the record. Its status stands where the row has nothing to read, or was
  /// junk, and not where it only says that the earlier models had no answer.
  void impose(const Item& item, Record& record) const;

  Status status = Status::ok;
  std::string reason;
  std::string error;
  Warnings warnings;
};

}  // namespace webkind
