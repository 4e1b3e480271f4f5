#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "nn/input.h"
#include "nn/kernels.h"
#include "nn/matrix.h"
#include "nn/tensor.h"

namespace webkind {

/// A row for each index of a float tensor's first dimension.
Matrix matrix_of(const Tensor& tensor);

/// Throws Error unless `values` is as wide as the matrix.
void set_row(Matrix& matrix, std::size_t row, std::span<const float> values);

/// A fully connected layer. It multiplies in 16 bits, which is twice as fast as in floats.
class Dense {
 public:
  /// `weights` has a row for each output.
  Dense(const Matrix& weights, std::span<const float> bias);
  /// From NAME.bias and NAME.weight, which is in PyTorch's layout or a RowTable.
  Dense(const Tensors& tensors, const std::string& name, std::size_t inputs, std::size_t outputs);

  [[nodiscard]] Matrix apply(const Matrix& input) const;
  /// For only the first `rows` rows, into a matrix that is there already.
  void apply(const Matrix& input, std::size_t rows, Matrix& output) const;
  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }

 private:
  struct alignas(64) Line {
    std::array<std::int16_t, 32> values;
  };

  std::size_t inputs_ = 0;
  std::size_t outputs_ = 0;
  /// The weights, in whole cache lines.
  std::vector<Line> lines_;
  std::vector<float> steps_;
  std::vector<float> bias_;
};

/// Rows of 8-bit numbers with a scale for each, from the tensors NAME and NAME.scales. The rows are
/// word vectors, or what a network's first layer makes of them.
class RowTable {
 public:
  RowTable(const Tensors& tensors, const std::string& name, std::size_t rows = any_size);

  /// Stores `values` under `name`, padding and all.
  static void store(const Matrix& values, const std::string& name, Tensors& tensors);

  [[nodiscard]] std::size_t rows() const { return values_.shape[0]; }
  /// A multiple of lane_block.
  [[nodiscard]] std::size_t width() const { return values_.shape[1]; }

  /// Says whether both have the same address, as the shipped vectors do for all models.
  [[nodiscard]] bool is_same_table(const RowTable& other) const {
    return values_.bytes.data() == other.values_.bytes.data();
  }

  [[nodiscard]] float at(std::size_t row, std::size_t column) const {
    return scales_.values<float>()[row] *
           static_cast<float>(values_.values<std::int8_t>()[(row * width()) + column]);
  }
  /// What an inner loop needs of the table, in a few registers.
  struct View {
    [[nodiscard]] kernels::ScaledRow scaled(WeightedRow each) const {
      return {values + (each.row * width), scales[each.row] * each.weight};
    }

    const std::int8_t* values;
    const float* scales;
    std::size_t width;
  };

  [[nodiscard]] View view() const {
    return {values_.values<std::int8_t>().data(), scales_.values<float>().data(), width()};
  }

  void add_rows(std::span<const WeightedRow> rows, float* sum) const;
  /// Prefetches these rows into the cache.
  void prefetch(std::span<const WeightedRow> rows) const;
  /// Gives the table as floats. Throws Error unless `columns` pads to the width.
  [[nodiscard]] Matrix expanded(std::size_t columns) const;

 private:
  Tensor values_;
  Tensor scales_;
};

/// A cell's value is its number of gates.
enum class RecurrentCell : std::uint8_t { gru = 3, lstm = 4 };

/// The recurrent half of a GRU or LSTM in one direction; the caller projects its inputs.
class Recurrence {
 public:
  Recurrence(const Tensors& tensors, const std::string& name, RecurrentCell cell,
             std::size_t width);

  /// Counts the numbers that it takes in at each word.
  [[nodiscard]] std::size_t gates() const { return from_state_.outputs(); }

  /// Runs over sequences that lie one after the other in `projected`, longest first, and writes
  /// the state at each word into `states`. In both, a row has a part for each direction.
  void run(const Matrix& projected, std::span<const std::size_t> lengths, bool backwards,
           Matrix& states) const;

 private:
  RecurrentCell cell_;
  std::size_t width_;
  Dense from_state_;
};

void softmax(std::span<float> logits);

}  // namespace webkind
