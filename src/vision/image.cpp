#include "vision/image.h"

#include "base/module.h"

namespace webkind {

OrFault<Image> decode_image(std::string_view bytes, std::size_t side) {
  static const auto& vips = load_module<VipsModule>("vips", "reading images");
  return vips.decode(bytes, side);
}

}  // namespace webkind
