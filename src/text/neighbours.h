#pragma once

#include <span>
#include <string_view>

namespace webkind {

/// Says whether folded words that look most like `language` are in a neighbour of it that we don't
/// know, as Serbian is of Macedonian.
bool is_neighbour_of(std::string_view language, std::span<const std::string_view> words);

}  // namespace webkind
