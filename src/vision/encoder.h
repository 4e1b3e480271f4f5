#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "vision/image.h"

namespace webkind {

/// Turns an image into the features that captioners and image classifiers read. Threads share it.
class ImageEncoder {
 public:
  ImageEncoder() = default;
  ImageEncoder(const ImageEncoder&) = delete;
  ImageEncoder& operator=(const ImageEncoder&) = delete;
  virtual ~ImageEncoder() = default;

  /// Name of the encoder. A model stores the name that it was trained with, and takes no other.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Gives the side of the square images that it takes, in pixels.
  [[nodiscard]] virtual std::size_t side() const = 0;
  [[nodiscard]] virtual std::vector<float> encode(const Image& image) const = 0;
};

/// YOLO from an ONNX file, or DINOv2-small from a folder or, for an empty path, from the Hugging
/// Face cache. Throws Error, with the command that gets it, where it is missing.
std::shared_ptr<const ImageEncoder> load_encoder(const std::filesystem::path& path);

/// Loads an encoder, and throws UsageError unless it is the one that a model was trained on.
std::shared_ptr<const ImageEncoder> load_encoder(const std::filesystem::path& path,
                                                 const std::string& wanted_name);

}  // namespace webkind
