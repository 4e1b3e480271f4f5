#pragma once

#include <cstddef>
#include <string_view>

namespace webkind {

/// `name` is in lower case.
bool starts_with_end_tag(std::string_view text, std::string_view name);

/// Finds where a script's end tag starts. Within "<!--" and "-->", a script may write another,
/// whose end tag is not its own.
std::size_t end_of_script(std::string_view text);

}  // namespace webkind
