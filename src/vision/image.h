#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "base/module.h"

namespace webkind {

/// A picture squeezed into a square, whatever its shape.
struct Image {
  std::size_t side = 0;
  /// Row after row, with red, green and blue for each pixel.
  std::vector<std::uint8_t> pixels;
  /// Width and height in the image's file.
  std::size_t width = 0;
  std::size_t height = 0;
};

/// Decodes JPEG, PNG, GIF, WebP or AVIF. What is transparent becomes white, and of an animation
/// the first frame counts. Throws Error where the libvips module is missing.
OrFault<Image> decode_image(std::string_view bytes, std::size_t side);

struct VipsModule {
  static constexpr ModuleName name{"vips", "reading images", "pyvips-binary"};

  OrFault<Image> (*decode)(std::string_view bytes, std::size_t side);
};

}  // namespace webkind
