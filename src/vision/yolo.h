#pragma once

#include <functional>

#include "base/module.h"
#include "vision/encoder.h"

namespace webkind {

/// The pages paper's encoder. It takes a YOLOX export: blue, green and red planes from 0 to 255.
std::shared_ptr<const ImageEncoder> load_yolo(const std::filesystem::path& path);

struct OnnxValue {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

/// A model with one input, on ONNX Runtime. Failures throw Error.
struct OnnxSession {
  /// A size that the model leaves open is negative.
  std::vector<std::int64_t> input_shape;
  std::function<std::vector<OnnxValue>(OnnxValue input)> run;
};

struct OnnxModule {
  static constexpr ModuleName name{"onnx", "YOLO", "onnxruntime==1.24.2"};

  OnnxSession (*open)(std::string_view model);
};

}  // namespace webkind
