#pragma once

#include <cstddef>

namespace webkind::limits {

/// The elements and texts of a page and its frames, where its forms are read.
inline constexpr std::size_t form_tree_nodes = 4000000;
/// The forms of frames that are nested deeper are not read.
inline constexpr std::size_t frame_depth = 8;

}  // namespace webkind::limits
