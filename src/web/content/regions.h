#pragma once

#include <string_view>

#include "web/content/page.h"
#include "web/html/tag.h"

namespace webkind {

/// The region that an element opens inside `outer`, by its name, role, class, id and visibility.
Region region_of(const StartTag& tag, Region outer);

/// Says whether `text` reads like a cookie banner, for those that their markup does not give away.
bool is_cookie_notice(std::string_view text);

}  // namespace webkind
