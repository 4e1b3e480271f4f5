#pragma once

#include <memory>
#include <string>

#include "predict/captioner.h"
#include "vision/encoder.h"

namespace webkind {

/// The encoder and the captioner of a run.
struct ImageModels {
  /// Finds the captioner and the encoder's name, and leaves the encoder to be loaded.
  /// Throws UsageError where the models do not fit together.
  static ImageModels among(const LoadedModels& models);

  /// Empty if no model reads images.
  std::string encoder_name;
  std::shared_ptr<const Captioner> captioner;
  std::shared_ptr<const ImageEncoder> encoder;
};

}  // namespace webkind
