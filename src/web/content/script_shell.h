#pragma once

#include "web/html/html.h"

namespace webkind {

/// Says whether scripts have yet to draw the page: it shows next to nothing, or only a header and a
/// footer around an application's empty root. What its metadata says does not count.
bool is_script_shell(const Html& html);

/// Says whether the page is a script shell, or shows little beside a frame from another address.
bool needs_browser(const Html& html);

}  // namespace webkind
