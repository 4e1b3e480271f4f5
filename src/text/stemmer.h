#pragma once

#include <string>
#include <string_view>

namespace webkind {

/// The stem of a folded English word, by M. F. Porter's algorithm of 1980.
/// Words of one or two letters, numbers and words beyond ASCII are left alone.
std::string porter_stem(std::string_view word);

}  // namespace webkind
