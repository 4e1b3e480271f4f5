#pragma once

#include "io/items.h"

namespace webkind {

/// The bytes of the image at an address as a page gives it, if they can be had.
using ImageFinder = std::function<std::optional<std::string>(const std::string& address)>;

/// Finds a page's images in `data:` URLs, and then with the item's own finder or else beside its
/// file. Nothing outside that file's folder is read, through links neither.
ImageFinder image_finder_of(const Item& item, std::string_view page_url = {},
                            std::string_view base = {});

}  // namespace webkind
