#include "vision/yolo.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/files.h"
#include "vision/onnx_graph.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::int64_t usual_side = 416;
/// A detection holds its box, then how likely it is an object, then its class scores.
constexpr std::size_t objectness = 4;

/// The backbone's maps at each scale: where its poolings, or an enlarged map, are joined to it.
std::vector<std::string_view> backbone_values(std::string_view model) {
  std::set<std::string_view> rescaled;
  std::vector<std::string_view> values;
  for (const auto& [operation, inputs, outputs] : nodes_of(model)) {
    if (operation == "MaxPool" || operation == "Resize" || operation == "Upsample")
      rescaled.insert(outputs.begin(), outputs.end());
    if (operation == "Concat" &&
        std::ranges::any_of(inputs, [&](auto input) { return rescaled.contains(input); })) {
      values.insert(values.end(), outputs.begin(), outputs.end());
    }
  }
  if (values.empty()) throw Error("not a YOLO model: it has no feature pyramid");
  return values;
}

/// The mean of each channel. Its largest value is mostly noise, and makes captions worse.
void pool_map(const OnnxValue& map, std::vector<float>& features) {
  const std::int64_t area = map.shape[2] * map.shape[3];
  for (auto channel = map.values.begin(); channel != map.values.end(); channel += area)
    features.push_back(std::reduce(channel, channel + area) / static_cast<float>(area));
}

/// The root of each class's best score.
void pool_detections(const OnnxValue& detections, std::vector<float>& features) {
  const auto width = static_cast<std::size_t>(detections.shape[2]);
  for (std::size_t column = objectness + 1; column < width; ++column) {
    float best = 0;
    for (std::size_t row = 0; row < detections.values.size(); row += width)
      best = std::max(best, detections.values[row + objectness] * detections.values[row + column]);
    features.push_back(std::sqrt(best));
  }
}

class Yolo final : public ImageEncoder {
 public:
  explicit Yolo(std::string_view model)
      : name_(fmt::format("yolo-{:016x}", XXH3_64bits(model.data(), model.size()))) {
    std::string exposed(model);
    for (const std::string_view value : backbone_values(model)) expose_value(exposed, value);
    session_ = load_module<OnnxModule>()->open(exposed);
    if (session_.input_shape.size() != 4) throw Error("not a YOLO model: it takes no image");
    side_ = session_.input_shape[3] > 0 ? session_.input_shape[3] : usual_side;
  }

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::size_t side() const override { return static_cast<std::size_t>(side_); }

  [[nodiscard]] std::vector<float> encode(const Image& image) const override {
    const std::size_t area = side() * side();
    OnnxValue planes{{1, 3, side_, side_}, std::vector<float>(3 * area)};
    for (std::size_t i = 0; i < 3 * area; ++i)
      planes.values[((2 - (i % 3)) * area) + (i / 3)] = image.pixels[i];
    std::vector<float> features;
    for (const OnnxValue& output : session_.run(std::move(planes))) {
      if (output.shape.size() == 3) pool_detections(output, features);
      if (output.shape.size() == 4) pool_map(output, features);
    }
    return features;
  }

 private:
  std::string name_;
  OnnxSession session_;
  std::int64_t side_ = 0;
};

}  // namespace

std::shared_ptr<const ImageEncoder> load_yolo(const std::filesystem::path& path) {
  const LoadedFile file(path);
  try {
    return std::make_shared<const Yolo>(file.bytes());
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

}  // namespace webkind
