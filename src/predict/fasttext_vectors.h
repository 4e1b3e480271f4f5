#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "model/fasttext_file.h"
#include "nn/matrix.h"

namespace webkind {

/// The rows of a fastText model's input matrix, as floats.
class FastTextVectors {
 public:
  /// A dense matrix is used where it lies, and `owner` keeps its bytes alive.
  FastTextVectors(const FastTextMatrix& input, std::shared_ptr<const void> owner);
  /// Multiplies each row by `weights`, which have a row for each of its columns.
  FastTextVectors(const FastTextMatrix& input, const Matrix& weights);

  [[nodiscard]] std::size_t width() const { return width_; }
  /// Adds rows to `total`, each column in the order of the rows.
  void add_up(std::span<const std::uint32_t> rows, std::span<float> total) const;

 private:
  /// Gives memory for rows of `width_`, which become the vectors.
  std::span<float> allocate(std::size_t rows);
  /// Adds as many blocks of columns from `first` on as fit, and gives the first column left.
  template <std::size_t block>
  [[nodiscard]] std::size_t add_columns(std::span<const std::uint32_t> rows, std::size_t first,
                                        std::span<float> total) const;

  std::size_t width_;
  /// The floats may lie at any address.
  const char* values_ = nullptr;
  std::shared_ptr<const void> owner_;
};

}  // namespace webkind
