#pragma once

#include <string>
#include <string_view>

namespace webkind {

/// Appends `text` with "&amp;" and its like as the characters that they stand for. In an attribute,
/// a name without its semicolon is mostly a query's parameter, and then stays.
void append_resolved(std::string& out, std::string_view text, bool is_attribute);

}  // namespace webkind
