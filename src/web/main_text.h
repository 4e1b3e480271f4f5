#pragma once

#include <string>
#include <string_view>

namespace webkind {

/// Gives what a whole page in UTF-8 is there to say, with each paragraph on a line of its own, and
/// without menus, banners, footers and lists of links to other pages.
std::string main_text_of(std::string_view html);

}  // namespace webkind
