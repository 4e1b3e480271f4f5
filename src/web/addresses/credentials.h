#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace webkind {

/// Gives any text without the user names and passwords of the addresses in it, also of those that
/// do not parse, have no scheme, or stand in the query of another. Mail addresses stay. It may
/// leave out what follows the first `wanted_characters` of its result.
std::string without_credentials(std::string_view text, std::size_t wanted_characters = SIZE_MAX);
/// Says whether `without_credentials` could change the text at all.
bool may_hold_credentials(std::string_view text);

}  // namespace webkind
