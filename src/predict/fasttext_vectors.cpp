#include "predict/fasttext_vectors.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

#include "nn/kernels.h"

namespace webkind {

FastTextVectors::FastTextVectors(const FastTextMatrix& input, std::shared_ptr<const void> owner)
    : width_(input.columns), values_(input.values.data()), owner_(std::move(owner)) {
  if (!input.is_quantised()) return;
  const std::span<float> rows = allocate(input.rows);
  for (std::size_t row = 0; row < input.rows; ++row)
    input.copy_row(row, rows.subspan(row * width_, width_));
}

FastTextVectors::FastTextVectors(const FastTextMatrix& input, const Matrix& weights)
    : width_(weights.width()) {
  const std::span<float> rows = allocate(input.rows);
  Matrix block(64, input.columns);
  Matrix products(block.rows(), width_);
  for (std::size_t first = 0; first < input.rows; first += block.rows()) {
    const std::size_t count = std::min(block.rows(), input.rows - first);
    for (std::size_t i = 0; i < count; ++i) input.copy_row(first + i, block[i]);
    kernels::multiply({.input = block.data(),
                       .input_stride = block.stride(),
                       .rows = count,
                       .depth = input.columns,
                       .weights = weights.data(),
                       .weight_stride = weights.stride(),
                       .width = weights.stride(),
                       .output_stride = products.stride()},
                      products.data());
    for (std::size_t i = 0; i < count; ++i)
      std::ranges::copy(products[i], rows.subspan((first + i) * width_).begin());
  }
}

std::span<float> FastTextVectors::allocate(std::size_t rows) {
  const auto values = std::make_shared<std::vector<float>>(rows * width_);
  values_ = reinterpret_cast<const char*>(values->data());
  owner_ = values;
  return *values;
}

// A block's sums stay in registers.
template <std::size_t block>
std::size_t FastTextVectors::add_columns(std::span<const std::uint32_t> rows, std::size_t first,
                                         std::span<float> total) const {
  for (; first + block <= width_; first += block) {
    std::array<float, block> sums{};
    std::memcpy(sums.data(), &total[first], sizeof sums);
    for (const std::uint32_t row : rows) {
      const char* values = values_ + (((row * width_) + first) * sizeof(float));
#pragma GCC unroll 16
      for (std::size_t i = 0; i < block; ++i) {
        float value = 0;
        std::memcpy(&value, values + (i * sizeof value), sizeof value);
        sums[i] += value;
      }
    }
    std::memcpy(&total[first], sums.data(), sizeof sums);
  }
  return first;
}

void FastTextVectors::add_up(std::span<const std::uint32_t> rows, std::span<float> total) const {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t group_rows = 32;
  const std::size_t row_bytes = width_ * sizeof(float);
  // The next group is fetched while one is added, so that their cache misses overlap.
  for (std::size_t start = 0, fetched = 0; start < rows.size(); start += group_rows) {
    for (; fetched < std::min(start + (2 * group_rows), rows.size()); ++fetched) {
      const char* row = values_ + (rows[fetched] * row_bytes);
      for (std::size_t offset = 0; offset < row_bytes; offset += cache_line)
        __builtin_prefetch(row + offset);
      __builtin_prefetch(row + row_bytes - 1);
    }
    const auto group = rows.subspan(start, std::min(group_rows, rows.size() - start));
    std::ignore = add_columns<1>(
        group, add_columns<4>(group, add_columns<16>(group, 0, total), total), total);
  }
}

}  // namespace webkind
