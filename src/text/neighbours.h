#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace webkind {

/// Counts the words that belong to a close neighbour of `language` alone, such as Malay beside
/// Indonesian, for the neighbour that has the most. A few in a long text may be names or loans, and
/// count as none.
std::size_t words_of_neighbour(std::string_view language, std::span<const std::string_view> words);

}  // namespace webkind
