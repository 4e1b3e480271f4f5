#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace webkind {

/// Kernels work on whole vectors, so rows are padded to the floats of the widest one.
inline constexpr std::size_t lane_block = 16;

constexpr std::size_t padded(std::size_t width) {
  return (width + lane_block - 1) / lane_block * lane_block;
}

/// Rows of floats that start at zero. Kernels may write anything into a row's padding.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t width)
      : rows_(rows), width_(width), values_(rows * padded(width)) {}

  /// Gives it another shape, filled with zeros, in the memory that it has.
  void reset(std::size_t rows, std::size_t width) {
    rows_ = rows;
    width_ = width;
    values_.assign(rows * padded(width), 0);
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t stride() const { return padded(width_); }

  std::span<float> operator[](std::size_t row) { return {data(row), width_}; }
  std::span<const float> operator[](std::size_t row) const { return {data(row), width_}; }
  float* data(std::size_t row = 0) { return values_.data() + (row * stride()); }
  [[nodiscard]] const float* data(std::size_t row = 0) const {
    return values_.data() + (row * stride());
  }

 private:
  std::size_t rows_ = 0;
  std::size_t width_ = 0;
  std::vector<float> values_;
};

}  // namespace webkind
