#pragma once

#include <torch/torch.h>

#include "nn/tensor.h"
#include "train/torch/word_input.h"

namespace webkind::training {

/// The libtorch twin of one of the networks in nn/network.cpp.
class Trainable : public torch::nn::Module {
 public:
  virtual torch::Tensor logits(Batch batch) = 0;
  /// After the backward pass, for what the optimizer does not hold.
  virtual void update_embeddings() {}
  /// Folds the first layers into the table, and pads all widths for our kernels.
  virtual void store(Tensors& tensors) = 0;

 protected:
  torch::nn::Linear add_linear(const std::string& name, std::int64_t inputs, std::int64_t outputs) {
    return register_module(name, torch::nn::Linear(inputs, outputs));
  }

  [[nodiscard]] torch::Tensor drop(const torch::Tensor& values, double share) const {
    return torch::dropout(values, share, is_training());
  }
};

}  // namespace webkind::training
