#pragma once

#include <span>
#include <vector>

#include "web/extraction/layout.h"

namespace webkind::extraction {

/// The scores at which the rules yield to the model.
inline constexpr float unlikely = 0.1F;
inline constexpr float doubtful = 0.2F;
inline constexpr float likely = 0.6F;
inline constexpr float sure = 0.8F;

/// Says which blocks are main text. It follows their scores, but keeps tables and running text
/// whole, since a word F1 does not show what a missing cell or answer costs.
std::vector<bool> choose_blocks(const Layout& layout, std::span<const float> scores);

}  // namespace webkind::extraction
