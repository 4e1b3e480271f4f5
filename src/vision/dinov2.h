#pragma once

#include "vision/encoder.h"

namespace webkind {

inline constexpr std::string_view dinov2_name = "dinov2-small";

/// `folder` holds its model.safetensors; an empty one stands for the Hugging Face cache.
std::shared_ptr<const ImageEncoder> load_dinov2(const std::filesystem::path& folder);

}  // namespace webkind
