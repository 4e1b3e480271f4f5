#include "vision/dinov2.h"

#include <array>
#include <fstream>

#include "base/files.h"
#include "base/strings.h"
#include "model/safetensors.h"
#include "nn/vision_transformer.h"
#include "webkind/error.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t patch_side = VisionTransformer::patch_side;
constexpr std::size_t grid = VisionTransformer::patches_a_side;
// Statistics of ImageNet's red, green and blue channels.
constexpr std::array channel_means{0.485F, 0.456F, 0.406F};
constexpr std::array channel_deviations{0.229F, 0.224F, 0.225F};

class Dinov2 final : public ImageEncoder {
 public:
  explicit Dinov2(const Tensors& tensors) : network_(tensors) {}

  [[nodiscard]] std::string name() const override { return std::string(dinov2_name); }
  [[nodiscard]] std::size_t side() const override { return grid * patch_side; }

  [[nodiscard]] std::vector<float> encode(const Image& image) const override {
    Matrix patches(grid * grid, 3 * patch_side * patch_side);
    for (std::size_t pixel = 0; pixel < side() * side(); ++pixel) {
      const std::size_t x = pixel % side();
      const std::size_t y = pixel / side();
      const std::span<float> patch = patches[(y / patch_side * grid) + (x / patch_side)];
      for (std::size_t channel = 0; channel < 3; ++channel) {
        const float value = static_cast<float>(image.pixels[(3 * pixel) + channel]) / 255;
        patch[(((channel * patch_side) + (y % patch_side)) * patch_side) + (x % patch_side)] =
            (value - channel_means[channel]) / channel_deviations[channel];
      }
    }
    return network_.features(patches);
  }

 private:
  VisionTransformer network_;
};

/// Reads a variable as huggingface_hub does, which expands a leading "~" and other variables in it.
fs::path expanded_path(const char* variable) {
  std::string path = path_in_environment(variable);
  if (path == "~" || path.starts_with("~/")) path.replace(0, 1, "${HOME}");
  for (std::size_t at = path.find('$'); at != std::string::npos; at = path.find('$', at + 1)) {
    const bool has_braces = path[at + 1] == '{';
    const std::size_t start = at + (has_braces ? 2 : 1);
    std::size_t end = start;
    while (is_letter(path[end]) || is_digit(path[end]) || path[end] == '_') ++end;
    const std::string value = path_in_environment(path.substr(start, end - start).c_str());
    if (value.empty()) continue;
    path.replace(at, end - at + (has_braces ? 1 : 0), value);
    at += value.size() - 1;
  }
  return path;
}

/// Looks for the cache in the same order as huggingface_hub does.
fs::path hub_cache() {
  for (const char* variable : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}) {
    if (auto folder = expanded_path(variable); !folder.empty()) return folder;
  }
  if (auto folder = expanded_path("HF_HOME"); !folder.empty()) return folder / "hub";
  const fs::path caches = expanded_path("XDG_CACHE_HOME");
  return (caches.empty() ? path_in_environment("HOME") / ".cache" : caches) / "huggingface/hub";
}

fs::path cached_folder() {
  const fs::path repository = hub_cache() / "models--facebook--dinov2-small";
  std::string revision;
  std::ifstream(repository / "refs/main") >> revision;
  return repository / "snapshots" / revision;
}

}  // namespace

std::shared_ptr<const ImageEncoder> load_dinov2(const fs::path& folder) {
  const fs::path path = (folder.empty() ? cached_folder() : folder) / "model.safetensors";
  if (std::error_code ignored; !exists(path, ignored)) {
    throw Error((folder.empty()
                     ? "images need DINOv2-small, which is not in " + hub_cache().string()
                     : path.string() + " is missing") +
                "; get it with: hf download facebook/dinov2-small" +
                (folder.empty() ? "" : " --local-dir FOLDER"));
  }
  const auto file = std::make_shared<const LoadedFile>(path);
  try {
    return std::make_shared<const Dinov2>(parse_safetensors(file->bytes(), file).tensors);
  } catch (const Error& error) {
    fail_in(path, std::string("not DINOv2-small: ") + error.what());
  }
}

}  // namespace webkind
