#include "nn/vision_transformer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "nn/kernels.h"

namespace webkind {
namespace {

constexpr std::size_t width = VisionTransformer::width;
constexpr std::size_t grid = VisionTransformer::patches_a_side;
constexpr std::size_t tokens = 1 + (grid * grid);
constexpr std::size_t depth = 12;
constexpr std::size_t head_width = 64;
/// DINOv2 was trained on images of this many patches a side.
constexpr std::size_t trained_grid = 37;

Matrix row_of(const Tensor& tensor) { return matrix_of({tensor.type, {1}, tensor.bytes}); }

struct Tap {
  std::size_t index = 0;
  float weight = 0;
};

/// Gives the cells of the trained grid that PyTorch's bicubic interpolation reads for one index of
/// our grid.
std::array<Tap, 4> cubic_taps(std::size_t index) {
  constexpr float slope = -0.75F;
  const float source = ((static_cast<float>(index) + 0.5F) * trained_grid / grid) - 0.5F;
  std::array<Tap, 4> taps;
  float neighbour = std::floor(source) - 1;
  for (Tap& tap : taps) {
    const float x = std::abs(source - neighbour);
    tap.index = static_cast<std::size_t>(std::clamp<float>(neighbour++, 0, trained_grid - 1));
    tap.weight = x <= 1 ? ((((slope + 2) * x) - (slope + 3)) * x * x) + 1
                        : slope * (x - 1) * (x - 2) * (x - 2);
  }
  return taps;
}

Matrix positions_of(const Tensors& tensors) {
  const auto trained = require<float>(tensors, "embeddings.position_embeddings",
                                      {1, 1 + (trained_grid * trained_grid), width})
                           .values<float>();
  Matrix positions(tokens, width);
  set_row(positions, 0,
          require<float>(tensors, "embeddings.cls_token", {1, 1, width}).values<float>());
  kernels::add(trained.data(), width, positions.data());
  for (std::size_t patch = 0; patch < grid * grid; ++patch) {
    for (const Tap down : cubic_taps(patch / grid)) {
      for (const Tap across : cubic_taps(patch % grid)) {
        const float* source = &trained[(1 + (down.index * trained_grid) + across.index) * width];
        for (float& sum : positions[1 + patch]) sum += down.weight * across.weight * *source++;
      }
    }
  }
  return positions;
}

/// Layers of one input as one layer, with each output times its scale.
Dense joined(const Tensors& tensors, const std::vector<std::string>& names, std::size_t inputs,
             std::span<const float> scales) {
  Matrix weights(names.size() * width, inputs);
  std::vector<float> bias;
  for (const std::string& name : names) {
    const auto weight = require<float>(tensors, name + ".weight", {width, inputs}).values<float>();
    const auto shifts = require<float>(tensors, name + ".bias", {width}).values<float>();
    for (std::size_t output = 0; output < width; ++output) {
      const float scale = scales[bias.size()];
      std::ranges::transform(weight.subspan(output * inputs, inputs), weights.data(bias.size()),
                             [&](float value) { return scale * value; });
      bias.push_back(scale * shifts[output]);
    }
  }
  return {weights, bias};
}

Dense embedding_of(const Tensors& tensors) {
  const std::string name = "embeddings.patch_embeddings.projection";
  constexpr std::size_t side = VisionTransformer::patch_side;
  return {matrix_of(require<float>(tensors, name + ".weight", {width, 3, side, side})),
          require<float>(tensors, name + ".bias", {width}).values<float>()};
}

class SelfAttention {
 public:
  /// Computes the attention of the first `wanted` tokens only.
  void apply(const Matrix& projected, std::size_t wanted, Matrix& output) {
    for (std::size_t head = 0; head < width; head += head_width) {
      for (std::size_t token = 0; token < tokens; ++token) {
        const float* key = projected.data(token) + width + head;
        for (std::size_t i = 0; i < head_width; ++i) keys_[i][token] = key[i];
        std::copy_n(key + width, head_width, values_.data(token));
      }
      for (std::size_t first = 0; first < wanted; first += weights_.rows()) {
        attend(projected.data(first) + head, std::min(weights_.rows(), wanted - first),
               output.data(first) + head);
      }
    }
  }

 private:
  void attend(const float* queries, std::size_t count, float* output) {
    kernels::multiply({.input = queries,
                       .input_stride = 3 * width,
                       .rows = count,
                       .depth = head_width,
                       .weights = keys_.data(),
                       .weight_stride = keys_.stride(),
                       .width = keys_.stride(),
                       .output_stride = weights_.stride()},
                      weights_.data());
    for (std::size_t row = 0; row < count; ++row) kernels::softmax(weights_.data(row), tokens);
    kernels::multiply({.input = weights_.data(),
                       .input_stride = weights_.stride(),
                       .rows = count,
                       .depth = tokens,
                       .weights = values_.data(),
                       .weight_stride = head_width,
                       .width = head_width,
                       .output_stride = width},
                      output);
  }

  Matrix keys_{head_width, tokens};
  Matrix values_{tokens, head_width};
  /// Attention weights of a few queries at a time, so that they stay in the cache.
  Matrix weights_{48, tokens};
};

}  // namespace

VisionTransformer::Normalisation::Normalisation(const Tensors& tensors, const std::string& name)
    : gains_(row_of(require<float>(tensors, name + ".weight", {width}))),
      shifts_(row_of(require<float>(tensors, name + ".bias", {width}))) {}

void VisionTransformer::Normalisation::apply(const Matrix& input, Matrix& output) const {
  for (std::size_t row = 0; row < input.rows(); ++row)
    kernels::normalise(input.data(row), width, gains_.data(), shifts_.data(), output.data(row));
}

VisionTransformer::VisionTransformer(const Tensors& tensors)
    : embedding_(embedding_of(tensors)),
      positions_(positions_of(tensors)),
      last_(tensors, "layernorm") {
  std::vector<float> of_queries(3 * width, 1);
  std::fill_n(of_queries.begin(), width, 1 / std::sqrt(static_cast<float>(head_width)));
  for (std::size_t number = 0; number < depth; ++number) {
    const std::string name = "encoder.layer." + std::to_string(number) + '.';
    const std::string attention = name + "attention.attention.";
    const auto layer_scale = [&](const char* which) {
      return require<float>(tensors, name + which + ".lambda1", {width}).values<float>();
    };
    blocks_.push_back(
        {{tensors, name + "norm1"},
         joined(tensors, {attention + "query", attention + "key", attention + "value"}, width,
                of_queries),
         joined(tensors, {name + "attention.output.dense"}, width, layer_scale("layer_scale1")),
         {tensors, name + "norm2"},
         {tensors, name + "mlp.fc1", width, 4 * width},
         joined(tensors, {name + "mlp.fc2"}, 4 * width, layer_scale("layer_scale2"))});
  }
}

std::vector<float> VisionTransformer::features(const Matrix& patches) const {
  Matrix stream = positions_;
  kernels::add(embedding_.apply(patches).data(), (tokens - 1) * width, stream.data(1));
  Matrix narrow(tokens, width);
  Matrix projected(tokens, 3 * width);
  Matrix hidden(tokens, 4 * width);
  SelfAttention attention;
  for (const Block& block : blocks_) {
    // Only the class token of the last block is read.
    const std::size_t wanted = &block == &blocks_.back() ? 1 : tokens;
    block.before_attention.apply(stream, narrow);
    block.projection.apply(narrow, tokens, projected);
    attention.apply(projected, wanted, narrow);
    block.after_attention.apply(narrow, wanted, narrow);
    kernels::add(narrow.data(), wanted * width, stream.data());

    block.before_hidden.apply(stream, narrow);
    block.hidden.apply(narrow, wanted, hidden);
    kernels::gelu(hidden.data(), wanted * hidden.stride());
    block.after_hidden.apply(hidden, wanted, narrow);
    kernels::add(narrow.data(), wanted * width, stream.data());
  }
  last_.apply(stream, narrow);
  return {narrow[0].begin(), narrow[0].end()};
}

}  // namespace webkind
