// The module that decodes images. Nothing else links libvips.

#include <vips/vips.h>

#include <memory>
#include <mutex>
#include <string>

#include "base/limits.h"
#include "vision/image.h"
#include "webkind/error.h"

namespace webkind {
namespace {

struct Release {
  void operator()(VipsImage* image) const { g_object_unref(image); }
};
using Picture = std::unique_ptr<VipsImage, Release>;

bool start_vips() {
  // A damaged file is reported in its record, not on standard error.
  g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, [](auto...) {}, nullptr);
  if (VIPS_INIT("webkind") != 0) throw Error("libvips did not start");
  vips_concurrency_set(1);
  vips_cache_set_max(0);
  // The other loaders, such as those of PDF and SVG, are not made for what strangers send.
  vips_operation_block_set("VipsForeignLoad", TRUE);
  for (const std::string format : {"Jpeg", "Png", "Nsgif", "Webp", "Heif"})
    vips_operation_block_set(("VipsForeignLoad" + format + "Buffer").c_str(), FALSE);
  return true;
}

/// Replaces `picture` with what `operation` makes of it, or with nothing if that fails.
template <class Operation>
void transform(Picture& picture, Operation operation) {
  VipsImage* result = nullptr;
  if (picture) picture.reset(operation(picture.get(), &result) == 0 ? result : nullptr);
}

int on_white(VipsImage* picture, VipsImage** result) {
  VipsArrayDouble* white = vips_array_double_newv(1, 255.0);
  const int status = vips_flatten(picture, result, "background", white, nullptr);
  vips_area_unref(VIPS_AREA(white));
  return status;
}

bool read_pixels(std::string_view bytes, Image& image) {
  const int side = static_cast<int>(image.side);
  VipsImage* scaled = nullptr;
  if (vips_thumbnail_buffer(const_cast<char*>(bytes.data()), bytes.size(), &scaled, side, "height",
                            side, "size", VIPS_SIZE_FORCE, "option_string", "fail_on=truncated",
                            nullptr) != 0) {
    return false;
  }
  Picture picture(scaled);
  transform(picture, [](VipsImage* from, VipsImage** to) {
    return vips_colourspace(from, to, VIPS_INTERPRETATION_sRGB, nullptr);
  });
  if (picture && vips_image_hasalpha(picture.get()) != FALSE) transform(picture, on_white);
  std::size_t size = 0;
  auto* pixels = picture
                     ? static_cast<std::uint8_t*>(vips_image_write_to_memory(picture.get(), &size))
                     : nullptr;
  if (pixels != nullptr) image.pixels.assign(pixels, pixels + size);
  g_free(pixels);
  return image.pixels.size() == 3 * image.side * image.side;
}

OrFault<Image> decode(std::string_view bytes, std::size_t side) {
  [[maybe_unused]] static const bool is_started = start_vips();
  vips_error_clear();
  if (bytes.empty() || vips_foreign_find_load_buffer(bytes.data(), bytes.size()) == nullptr) {
    return Fault::error(reason::not_image, "not a JPEG, PNG, GIF, WebP or AVIF image");
  }
  Fault damaged = Fault::error(reason::unreadable, "the image is damaged or cut off");
  const Picture header(vips_image_new_from_buffer(bytes.data(), bytes.size(), "", nullptr));
  if (!header) return damaged;
  Image image{.side = side,
              .width = static_cast<std::size_t>(vips_image_get_width(header.get())),
              .height = static_cast<std::size_t>(vips_image_get_height(header.get()))};
  if (image.width * image.height > limits::image_pixels) {
    return Fault::error(reason::too_large, "the image has more than 64 million pixels");
  }
  const std::size_t decoded_bytes = VIPS_IMAGE_SIZEOF_IMAGE(header.get());
  if (decoded_bytes > limits::decoded_image_bytes) {
    return Fault::error(reason::too_large, "the image takes more than 192 MB once it is decoded");
  }
  // Large images take turns, so that memory does not grow with the threads.
  static std::mutex turn;
  std::unique_lock lock(turn, std::defer_lock);
  if (decoded_bytes > limits::decoded_image_bytes / 4) lock.lock();
  if (!read_pixels(bytes, image)) return damaged;
  return image;
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::VipsModule webkind_module{.decode = webkind::decode};
