#pragma once

#include <cstddef>

namespace webkind::limits {

/// Frames that are nested deeper are not read.
inline constexpr std::size_t frame_depth = 8;

}  // namespace webkind::limits
