#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "web/forms/element_tree.h"

namespace webkind {

/// Gives the value that an `input` of this type starts with, after the sanitization of HTML's
/// section 4.10.5.1. Returns nothing where browsers differ, as they do for a colour by its name.
std::optional<std::string> input_value(std::string_view type, const ElementTag& tag);

}  // namespace webkind
