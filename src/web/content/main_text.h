#pragma once

#include <string>

#include "web/html/html.h"

namespace webkind {

/// Gives what a whole page is there to say, with each paragraph on a line of its own, and
/// without menus, banners, footers and lists of links to other pages.
std::string main_text_of(const Html& html);

}  // namespace webkind
