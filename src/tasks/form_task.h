#pragma once

#include "tasks/item_kind.h"

namespace webkind {

const ItemKind& form_kind();

}  // namespace webkind
