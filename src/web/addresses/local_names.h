#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/strings.h"

namespace webkind {

/// Says whether a name has no dot, or an ending that routers and private networks hand out.
inline bool is_local_name(std::string_view name) {
  constexpr std::array endings{".arpa",        ".corp",      ".fritz.box", ".home",
                               ".internal",    ".intranet",  ".lan",       ".local",
                               ".localdomain", ".localhost", ".private",   ".ts.net"};
  return !contains(name, ".") ||
         std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

}  // namespace webkind
