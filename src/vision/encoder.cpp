#include "vision/encoder.h"

#include "base/option_names.h"
#include "formats/streams/byte_stream.h"
#include "vision/dinov2.h"
#include "vision/yolo.h"
#include "webkind/error.h"

namespace webkind {

std::shared_ptr<const ImageEncoder> load_encoder(const std::filesystem::path& path) {
  return content_extension(path) == ".onnx" ? load_yolo(path) : load_dinov2(path);
}

std::shared_ptr<const ImageEncoder> load_encoder(const std::filesystem::path& path,
                                                 const std::string& wanted_name) {
  if (path.empty() && wanted_name != dinov2_name) {
    throw UsageError(
        with_options("the image model was trained on YOLO; name its ONNX file with `encoder`"));
  }
  auto encoder = load_encoder(path);
  if (encoder->name() != wanted_name) {
    throw UsageError(path.string() + " is the encoder '" + encoder->name() +
                     "', and the image model was trained on '" + wanted_name + "'");
  }
  return encoder;
}

}  // namespace webkind
