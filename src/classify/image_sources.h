#pragma once

#include "io/items.h"

namespace webkind {

/// Finds a page's images in `data:` URLs, and then with the item's own finder or else beside its
/// file. Nothing outside that file's folder is read, through links neither.
ImageFinder image_finder_of(const Item& item);

}  // namespace webkind
