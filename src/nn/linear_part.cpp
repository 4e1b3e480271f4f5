#include "nn/linear_part.h"

#include <algorithm>
#include <cmath>

#include "nn/kernels.h"

namespace webkind {
namespace {

/// The kernel reads whole blocks, and so past the end of the last row.
std::size_t stored_bytes(std::size_t rows, std::size_t columns) {
  return (rows * (columns + 1)) + lane_block;
}

}  // namespace

LinearPart::LinearPart(const Tensors& tensors, std::size_t rows, std::size_t classes)
    : classes_(classes),
      columns_(columns_for(classes)),
      rows_(require<std::int8_t>(tensors, "linear.rows", {stored_bytes(rows, columns_)})),
      bias_(require<float>(tensors, "linear.bias", {columns_})),
      scale_(require<float>(tensors, "linear.scale", {1}).values<float>()[0]) {}

void LinearPart::store(std::span<const float> rows, std::span<const float> bias, Tensors& tensors) {
  const std::size_t columns = bias.size();
  const auto is_weight = [&](std::size_t i) { return i % (columns + 1) != columns; };
  float largest = 1e-6F;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_weight(i)) largest = std::max(largest, std::abs(rows[i]));
  }
  const float scale = largest / 127;
  std::vector<std::int8_t> rounded(stored_bytes(rows.size() / (columns + 1), columns));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rounded[i] = static_cast<std::int8_t>(std::lrint(is_weight(i) ? rows[i] / scale : rows[i]));
  }
  tensors["linear.rows"] = Tensor::of(std::move(rounded));
  tensors["linear.bias"] = Tensor::of(std::vector(bias.begin(), bias.end()));
  tensors["linear.scale"] = Tensor::of(std::vector{scale});
}

Matrix LinearPart::logits(std::span<const Input> inputs) const {
  Matrix logits(inputs.size(), classes_);
  std::vector<kernels::ScaledRow> scaled;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (i + 1 < inputs.size()) {
      for (const WeightedRow& feature : inputs[i + 1].features)
        __builtin_prefetch(row(feature.row));
    }
    scaled.resize(inputs[i].features.size());
    float squares = 1e-12F;
    for (std::size_t j = 0; j < scaled.size(); ++j) {
      const std::int8_t* values = row(inputs[i].features[j].row);
      scaled[j] = {values, inputs[i].features[j].weight * static_cast<float>(values[columns_])};
      squares += scaled[j].scale * scaled[j].scale;
    }
    kernels::add_rows(scaled, padded(columns_), logits.data(i));
    const float scale = scale_ / std::sqrt(squares);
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
