#pragma once

#include <torch/torch.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "nn/layers.h"

/// Conversions between libtorch's tensors and webkind's.
namespace webkind::training {

inline std::int64_t signed_size(std::size_t size) { return static_cast<std::int64_t>(size); }

template <class Element>
torch::Tensor to_torch(const std::vector<Element>& values) {
  torch::Tensor tensor =
      torch::empty({signed_size(values.size())}, c10::CppTypeToScalarType<Element>::value);
  std::ranges::copy(values, tensor.data_ptr<Element>());
  return tensor;
}

inline torch::Tensor to_torch(const Matrix& matrix) {
  torch::Tensor tensor = torch::empty({signed_size(matrix.rows()), signed_size(matrix.width())});
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    std::ranges::copy(matrix[row], tensor.data_ptr<float>() + (row * matrix.width()));
  }
  return tensor;
}

inline Matrix to_matrix(const torch::Tensor& tensor) {
  const torch::Tensor dense = tensor.contiguous();
  Matrix matrix(static_cast<std::size_t>(dense.size(0)), static_cast<std::size_t>(dense.size(1)));
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    std::copy_n(dense.data_ptr<float>() + (row * matrix.width()), matrix.width(), matrix.data(row));
  }
  return matrix;
}

inline Tensor to_stored(const torch::Tensor& tensor) {
  const torch::Tensor dense = tensor.contiguous();
  const float* values = dense.data_ptr<float>();
  return Tensor::of(std::vector(values, values + dense.numel()),
                    Shape(dense.sizes().begin(), dense.sizes().end()));
}

/// Our kernels want each of the `blocks` parts of a dimension, such as gates, padded with zeros.
inline torch::Tensor pad_blocks(const torch::Tensor& tensor, std::int64_t dimension,
                                std::int64_t blocks = 1) {
  const std::int64_t width = tensor.size(dimension) / blocks;
  const std::int64_t padding = signed_size(padded(static_cast<std::size_t>(width))) - width;
  const torch::Tensor parts = tensor.movedim(dimension, -1).unflatten(-1, {blocks, width});
  return torch::constant_pad_nd(parts, {0, padding}).flatten(-2).movedim(-1, dimension);
}

inline void store_dense(const std::string& name, const torch::Tensor& weight,
                        const torch::Tensor& bias, Tensors& tensors) {
  tensors["network." + name + ".weight"] = to_stored(weight);
  tensors["network." + name + ".bias"] = to_stored(bias);
}

/// Gives each column of a layer's input a mean of 0 and a variance of 1.
class Standardiser {
 public:
  explicit Standardiser(const torch::Tensor& rows)
      : mean_(rows.mean(0)),
        scale_(1 / (rows.std(0, false) + (0.05 * rows.std(0, false).mean()) + 1e-6)) {}

  torch::Tensor operator()(const torch::Tensor& rows) const { return (rows - mean_) * scale_; }

  /// Stores a layer that was trained on standardised rows, so that it takes them as they are.
  void store(const std::string& name, const torch::Tensor& weight, const torch::Tensor& bias,
             Tensors& tensors) const {
    store_dense(name, weight * scale_, bias - (weight * scale_).matmul(mean_), tensors);
  }

 private:
  torch::Tensor mean_;
  torch::Tensor scale_;
};

/// A row for each of `examples`, of the floats that `row_of` gives.
template <class Examples, class RowOf>
torch::Tensor stack_rows(const Examples& examples, RowOf row_of) {
  std::vector<float> values;
  for (const auto& example : examples)
    std::ranges::copy(row_of(example), std::back_inserter(values));
  return to_torch(values).view({signed_size(examples.size()), -1});
}

/// Holds what a recurrent layer makes of its input, with each gate padded.
struct GateInputs {
  torch::Tensor weight;
  torch::Tensor bias;
};

/// `parameters` are those of one direction, in libtorch's order: the weights for the input and for
/// the state, then their biases.
inline GateInputs store_recurrence(const std::string& name,
                                   std::span<const torch::Tensor> parameters, std::int64_t gates,
                                   Tensors& tensors) {
  const auto parameter = [&](std::size_t i) { return pad_blocks(parameters[i], 0, gates); };
  store_dense(name, pad_blocks(parameter(1), 1), parameter(3), tensors);
  return {parameter(0), parameter(2)};
}

inline void store_table(const torch::Tensor& rows, const torch::Tensor& bias, Tensors& tensors) {
  RowTable::store(to_matrix(rows), "network.table", tensors);
  tensors["network.table.bias"] = to_stored(bias);
}

}  // namespace webkind::training
