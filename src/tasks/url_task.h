#pragma once

#include "tasks/item_kind.h"

namespace webkind {

const ItemKind& url_kind();

}  // namespace webkind
