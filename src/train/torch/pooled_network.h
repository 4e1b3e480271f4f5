#pragma once

#include "train/torch/trainable.h"

namespace webkind::training {

/// Two layers on each word alone, which cost nothing once they are folded into the table; then the
/// largest and the mean over the words, and a hidden layer.
class PooledNetwork final : public Trainable {
 public:
  explicit PooledNetwork(const NetworkTask& task)
      : input_(task, signed_size(task.settings.width)),
        dropout_(task.settings.dropout),
        widen_(add_linear("widen", input_.word_vectors().size(1), word_layer_width)),
        narrow_(add_linear("narrow", word_layer_width, signed_size(task.settings.width))),
        hidden_(add_linear("hidden", 2 * signed_size(task.settings.width), hidden_width)),
        output_(add_linear("output", hidden_width, signed_size(task.classes))) {}

  torch::Tensor logits(Batch batch) override {
    const PaddedWords words =
        input_.embed(batch, [&](const torch::Tensor& vectors) { return word_layers(vectors); });
    const torch::Tensor active = words.values.relu();
    const torch::Tensor pooled =
        torch::cat({active.amax(1), active.sum(1) / words.lengths.unsqueeze(1)}, 1);
    return output_(drop(hidden_(drop(pooled, dropout_ / 2)).relu(), dropout_));
  }

  void update_embeddings() override { input_.update(); }

  void store(Tensors& tensors) override {
    const torch::Tensor rows =
        pad_blocks(torch::cat({word_layers(input_.word_vectors()), input_.character_vectors()}), 1);
    store_table(rows, torch::zeros({rows.size(1)}), tensors);
    store_dense("hidden", pad_blocks(hidden_->weight, 1, 2), hidden_->bias, tensors);
    store_dense("output", output_->weight, output_->bias, tensors);
  }

 private:
  static constexpr std::int64_t word_layer_width = 384;
  static constexpr std::int64_t hidden_width = 128;

  torch::Tensor word_layers(const torch::Tensor& vectors) {
    return narrow_(drop(widen_(drop(vectors, dropout_ / 2)).relu(), dropout_ / 2));
  }

  WordInput input_;
  double dropout_;
  torch::nn::Linear widen_;
  torch::nn::Linear narrow_;
  torch::nn::Linear hidden_;
  torch::nn::Linear output_;
};

}  // namespace webkind::training
