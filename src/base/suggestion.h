#pragma once

#include <span>
#include <string>
#include <string_view>

namespace webkind {

/// Gives words such as "; did you mean 'page'?" where one of `names` is near, and else nothing.
std::string did_you_mean(std::string_view mistyped, std::span<const std::string> names);

}  // namespace webkind
