#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "nn/kernels.h"
#include "nn/layers.h"

namespace webkind {

using kernels::dot;

inline void add_scaled(std::span<const float> values, float scale, std::span<float> sum) {
  for (std::size_t i = 0; i < values.size(); ++i) sum[i] += scale * values[i];
}

/// Zeros stay zeros. `other_squares` are those of any coordinates that `values` leaves out.
inline void to_unit_length(std::span<float> values, float other_squares = 0) {
  const float scale = 1 / std::max(std::sqrt(dot(values, values) + other_squares), 1e-12F);
  for (float& value : values) value *= scale;
}

/// Has a row for each row of `a`, with its dot product with each row of `b`.
inline Matrix dot_products(const Matrix& a, const Matrix& b) {
  return Dense(b, std::vector<float>(b.rows())).apply(a);
}

inline Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.width(), matrix.rows());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t column = 0; column < matrix.width(); ++column)
      result[column][row] = matrix[row][column];
  }
  return result;
}

inline Tensor tensor_of(const Matrix& matrix) {
  std::vector<float> values;
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    values.insert(values.end(), matrix[row].begin(), matrix[row].end());
  return Tensor::of(std::move(values), {matrix.rows(), matrix.width()});
}

}  // namespace webkind
