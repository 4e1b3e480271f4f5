#pragma once

#include <algorithm>
#include <vector>

#include "nn/kernels.h"
#include "nn/layers.h"
#include "webkind/error.h"

namespace webkind {

/// The folded first layer: a row of activations for each word.
class WordLayer {
 public:
  /// With a window, a table row holds what its word adds at the next, its own and the previous
  /// position.
  WordLayer(const Tensors& tensors, std::size_t table_rows, std::size_t window)
      : table_(tensors, "network.table", table_rows),
        window_(window),
        bias_(require<float>(tensors, "network.table.bias", {table_.width() / window})) {
    if (padded(width()) * window != table_.width())
      throw Error("the window does not fit the table");
  }

  [[nodiscard]] std::size_t width() const { return bias_.shape[0]; }

  void prefetch(const Input& input) const { table_.prefetch(input.rows); }

  [[nodiscard]] Matrix apply(const Input& input) const {
    Matrix words(input.length(), width());
    apply(input, words, 0);
    return words;
  }

  void apply(const Input& input, Matrix& words, std::size_t first_row) const {
    for (std::size_t i = 0; i < input.length(); ++i) {
      std::ranges::copy(bias_.values<float>(), words.data(first_row + i));
      if (window_ == 1) table_.add_rows(input.word(i), words.data(first_row + i));
    }
    if (window_ > 1) convolve(input, words, first_row);
  }

 private:
  void convolve(const Input& input, Matrix& words, std::size_t first_row) const {
    std::vector<float> taps(table_.width());
    for (std::size_t i = 0; i < input.length(); ++i) {
      std::ranges::fill(taps, 0.0F);
      table_.add_rows(input.word(i), taps.data());
      for (std::size_t tap = 0; tap < window_; ++tap) {
        // Before the first word this wraps around, and is then past the end as well.
        const std::size_t position = i + (window_ / 2) - tap;
        if (position < input.length()) {
          kernels::add(&taps[tap * width()], width(), words.data(first_row + position));
        }
      }
    }
  }

  RowTable table_;
  std::size_t window_;
  Tensor bias_;
};

}  // namespace webkind
