#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "web/extraction/layout.h"

namespace webkind {

/// Plain text has each paragraph and each row of a table on a line of its own.
enum class TextFormat : std::uint8_t { plain, markdown };

}  // namespace webkind

namespace webkind::extraction {

/// Writes the blocks that are kept. A grid is kept whole or not at all.
std::string render(const Layout& layout, const std::vector<bool>& is_kept, TextFormat format);

}  // namespace webkind::extraction
