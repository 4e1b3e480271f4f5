#pragma once

#include <string_view>

#include "web/html/tag.h"

// The texts that pictures and icons stand for. Each function gives nothing where there is none.

namespace webkind::extraction {

std::string_view emoji_of_image(const Attributes& attributes);

/// Gives what an image or an icon says, such as "Yes", in a cell that has nothing else.
std::string_view label_of_icon(const StartTag& tag);

}  // namespace webkind::extraction
