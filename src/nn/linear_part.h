#pragma once

#include <cstddef>
#include <span>

#include "nn/input.h"
#include "nn/matrix.h"
#include "nn/tensor.h"

namespace webkind {

/// A linear classifier on hashed features, weighted by IDF and scaled to unit length.
/// A feature's row holds its IDF and its weights, so that it costs one cache line.
class LinearPart {
 public:
  /// IDFs are stored in eighths, to fit a byte. 0 marks a feature that training never saw.
  static constexpr float idf_units = 8;

  /// Two classes that exclude each other need one column, as each one's logit is minus the other's.
  static constexpr std::size_t columns_for(std::size_t classes, bool is_exclusive = true) {
    return classes == 2 && is_exclusive ? 1 : classes;
  }

  LinearPart(const Tensors& tensors, std::size_t rows, std::size_t classes,
             bool is_exclusive = true);

  /// Each row of `rows` holds a weight for each of `bias`, then the IDF in its units.
  static void store(std::span<const float> rows, std::span<const float> bias, Tensors& tensors);

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const;
  /// Says whether training saw any of the features.
  [[nodiscard]] bool knows(const Input& input) const;

 private:
  [[nodiscard]] const std::int8_t* row(std::size_t number) const {
    return &rows_.values<std::int8_t>()[number * (columns_ + 1)];
  }

  std::size_t classes_;
  std::size_t columns_;
  Tensor rows_;
  Tensor bias_;
  float scale_;
};

}  // namespace webkind
