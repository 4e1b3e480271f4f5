#include "nn/linear_part.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "nn/kernels.h"

namespace webkind {
namespace {

/// A few weights are far larger than the rest, which a single quantisation step would then round to
/// zero. Rows with large weights are marked by a negative IDF, and use a step this many times as
/// large.
constexpr float coarse_step = 16;

/// The kernel reads whole blocks, and so past the end of the last row.
std::size_t stored_bytes(std::size_t rows, std::size_t columns) {
  return (rows * (columns + 1)) + lane_block;
}

constexpr auto factors_of_idfs = [] {
  std::array<kernels::FeatureTable::Factors, UINT8_MAX + 1> all;
  for (std::size_t byte = 0; byte < all.size(); ++byte) {
    const auto idf = static_cast<float>(static_cast<std::int8_t>(byte));
    all[byte] = {.of_weights = std::max(idf, -coarse_step * idf), .of_length = idf};
  }
  return all;
}();

}  // namespace

LinearPart::LinearPart(const Tensors& tensors, std::size_t rows, std::size_t classes,
                       bool is_exclusive)
    : classes_(classes),
      columns_(columns_for(classes, is_exclusive)),
      rows_(require<std::int8_t>(tensors, "linear.rows", {stored_bytes(rows, columns_)})),
      bias_(require<float>(tensors, "linear.bias", {columns_})),
      scale_(require<float>(tensors, "linear.scale", {1}).values<float>()[0]) {}

void LinearPart::store(std::span<const float> rows, std::span<const float> bias, Tensors& tensors) {
  const std::size_t columns = bias.size();
  const std::size_t count = rows.size() / (columns + 1);
  const auto largest_in = [&](std::size_t row) {
    return std::abs(std::ranges::max(rows.subspan(row * (columns + 1), columns), {},
                                     [](float weight) { return std::abs(weight); }));
  };
  float largest = 1e-6F;
  for (std::size_t row = 0; row < count; ++row) largest = std::max(largest, largest_in(row));
  const float scale = largest / (127 * coarse_step);
  std::vector<std::int8_t> rounded(stored_bytes(count, columns));
  for (std::size_t row = 0; row < count; ++row) {
    const bool is_coarse = largest_in(row) > 127 * scale;
    const float step = is_coarse ? coarse_step * scale : scale;
    const std::size_t idf = (row * (columns + 1)) + columns;
    for (std::size_t i = idf - columns; i < idf; ++i) {
      rounded[i] = static_cast<std::int8_t>(std::lrint(rows[i] / step));
    }
    rounded[idf] = static_cast<std::int8_t>(is_coarse ? -rows[idf] : rows[idf]);
  }
  tensors["linear.rows"] = Tensor::of(std::move(rounded));
  tensors["linear.bias"] = Tensor::of(std::vector(bias.begin(), bias.end()));
  tensors["linear.scale"] = Tensor::of(std::vector{scale});
}

Matrix LinearPart::logits(std::span<const Input> inputs) const {
  Matrix logits(inputs.size(), classes_);
  const kernels::FeatureTable table{row(0), columns_, factors_of_idfs.data()};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::span next = inputs[std::min(i + 1, inputs.size() - 1)].features;
    const float squares = kernels::sum_features(table, inputs[i].features, next, logits.data(i));
    const float scale = scale_ / std::sqrt(squares + 1e-12F);
    for (std::size_t column = 0; column < columns_; ++column) {
      logits[i][column] = (logits[i][column] * scale) + bias_.values<float>()[column];
    }
    if (columns_ < classes_) logits[i][1] = -logits[i][0];
  }
  return logits;
}

bool LinearPart::knows(const Input& input) const {
  return std::ranges::any_of(
      input.features, [&](const WeightedRow& feature) { return row(feature.row)[columns_] != 0; });
}

}  // namespace webkind
