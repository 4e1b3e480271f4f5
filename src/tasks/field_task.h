#pragma once

#include "tasks/item_kind.h"

namespace webkind {

/// An item of this kind is one field of a form, as a table for `train` or `eval` names it.
const ItemKind& field_kind();

}  // namespace webkind
