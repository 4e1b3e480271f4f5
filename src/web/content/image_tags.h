#pragma once

#include <cstddef>
#include <string_view>

#include "web/html/tag.h"

namespace webkind {

/// The address that a script is to load, from an attribute such as `data-src`; else empty.
std::string_view lazy_address(const Attributes& attributes);

/// The address that an img or source tag means: that of a lazy-loading attribute before the
/// stand-in in `src`, and of a `srcset` the smallest that is large enough.
std::string_view image_address(const Attributes& attributes);

/// Says whether a picture of this size is too small or too thin to show anything.
bool is_icon_size(std::size_t width, std::size_t height);

/// Says whether the tag's size or address gives it away as an icon, a spacer or a tracking pixel.
bool is_icon(const Attributes& attributes, std::string_view address);

}  // namespace webkind
