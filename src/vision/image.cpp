#include "vision/image.h"

namespace webkind {

OrFault<Image> decode_image(std::string_view bytes, std::size_t side) {
  return load_module<VipsModule>()->decode(bytes, side);
}

}  // namespace webkind
