#pragma once

#include <string_view>

#include "base/text_arena.h"

namespace webkind {

/// Gives `text` with "&amp;" and its like as the characters that they stand for. In an attribute,
/// a name without its semicolon is mostly a query's parameter, and then stays.
std::string_view resolve_references(std::string_view text, bool is_attribute, TextArena& arena);

/// `text` itself where it has no reference, as most have not.
inline std::string_view resolved(std::string_view text, bool is_attribute, TextArena& arena) {
  return text.find('&') == std::string_view::npos ? text
                                                  : resolve_references(text, is_attribute, arena);
}

}  // namespace webkind
