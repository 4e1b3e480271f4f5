#pragma once

#include <string>
#include <string_view>

namespace webkind {

/// Gives `message` with each option between backticks spelled as the program's users know it.
/// The message must be our own text, so users' text is added to it afterwards.
std::string with_options(std::string_view message);

}  // namespace webkind
