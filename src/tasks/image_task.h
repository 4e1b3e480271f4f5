#pragma once

#include "tasks/item_kind.h"

namespace webkind {

const ItemKind& image_kind();

}  // namespace webkind
