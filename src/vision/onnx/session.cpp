// The module that runs ONNX models. Nothing else links ONNX Runtime.

#include <onnxruntime_cxx_api.h>

#include <memory>

#include "vision/yolo.h"
#include "webkind/error.h"

namespace webkind {
namespace {

std::vector<OnnxValue> run(Ort::Session& session, OnnxValue input) try {
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  Ort::IoBinding binding(session);
  const Ort::Value tensor = Ort::Value::CreateTensor(
      memory, input.values.data(), input.values.size(), input.shape.data(), input.shape.size());
  binding.BindInput(session.GetInputNames().front().c_str(), tensor);
  for (const std::string& name : session.GetOutputNames()) binding.BindOutput(name.c_str(), memory);
  session.Run(Ort::RunOptions(), binding);
  std::vector<OnnxValue> outputs;
  for (const Ort::Value& output : binding.GetOutputValues()) {
    const auto info = output.GetTensorTypeAndShapeInfo();
    if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) continue;
    const auto* values = output.GetTensorData<float>();
    outputs.push_back({info.GetShape(), {values, values + info.GetElementCount()}});
  }
  return outputs;
} catch (const Ort::Exception& error) {
  throw Error(std::string("ONNX Runtime failed: ") + error.what());
}

OnnxSession open(std::string_view model) try {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL);
  Ort::SessionOptions options;
  // Images are spread over the threads already.
  options.SetIntraOpNumThreads(1);
  auto session = std::make_shared<Ort::Session>(environment, model.data(), model.size(), options);
  return {session->GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape(),
          [session](OnnxValue input) { return run(*session, std::move(input)); }};
} catch (const Ort::Exception& error) {
  throw Error(std::string("ONNX Runtime refuses it: ") + error.what());
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::OnnxModule webkind_module{.open = webkind::open};
