#pragma once

#include <span>
#include <vector>

#include "web/extraction/layout.h"

namespace webkind::extraction {

/// Keeps the headline that stands before nearly all of the text, and drops stray lines above it.
/// The model gives little to a headline that bylines and buttons part from its text.
void start_at_headline(const Layout& layout, std::span<const float> scores,
                       std::vector<bool>& is_kept);

}  // namespace webkind::extraction
