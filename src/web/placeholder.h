#pragma once

#include <optional>
#include <string_view>

#include "web/page.h"

namespace webkind {

/// The reason code for a page that only stands in for content: a parked domain, a bot wall, an
/// error page or a shell for scripts. A page with much to read is never one, whatever it says.
std::optional<std::string_view> placeholder_reason(const Page& page);

}  // namespace webkind
