#pragma once

#include <cstddef>

namespace webkind::limits {

/// The elements and texts of a page and its frames, where its forms are read.
inline constexpr std::size_t form_tree_nodes = 4000000;

}  // namespace webkind::limits
