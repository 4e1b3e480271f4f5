#pragma once

#include "tasks/item_kind.h"

namespace webkind {

const ItemKind& text_kind();

}  // namespace webkind
