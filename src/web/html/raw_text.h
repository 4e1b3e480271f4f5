#pragma once

#include <cstddef>
#include <string_view>

namespace webkind {

/// `name` is in lower case.
bool starts_with_end_tag(std::string_view text, std::string_view name);

/// Says whether the next tag with this name is an end tag. One in quotes is a script's own, which
/// shows that the script goes on.
bool has_own_end_tag(std::string_view content, std::string_view name);

/// Finds where a script's end tag starts. Within "<!--" and "-->", a script may write another,
/// whose end tag is not its own.
std::size_t end_of_script(std::string_view text);

}  // namespace webkind
