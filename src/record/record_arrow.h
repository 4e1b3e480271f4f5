#pragma once

#include <span>

#include "record/layout.h"

struct ArrowArray;
struct ArrowSchema;

// Records in Arrow's C data interface, which any Arrow library takes over without a copy. Nothing
// here links Arrow. The receiver owns what it is given, and must release it.

namespace webkind {

/// The struct type of records with this layout.
void export_arrow_schema(const Slot& layout, ArrowSchema& schema);

/// A struct array with a row for each record, which is null where the pointer is. Throws Error
/// where the strings of one field pass 2 GiB.
void export_arrow_array(std::span<const Record* const> records, const Slot& layout,
                        ArrowArray& array);

}  // namespace webkind
