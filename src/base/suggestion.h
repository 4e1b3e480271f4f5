#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace webkind {

/// Insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// Gives words such as "; did you mean 'page'?" where one of `names` is near, and else nothing.
std::string did_you_mean(std::string_view mistyped, std::span<const std::string> names);

}  // namespace webkind
