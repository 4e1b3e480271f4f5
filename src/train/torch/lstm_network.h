#pragma once

#include <string>
#include <vector>

#include "train/torch/trainable.h"

namespace webkind::training {

/// The forms paper's Bi-LSTM, with attention, the mean or the maximum over its outputs.
class LstmNetwork final : public Trainable {
 public:
  explicit LstmNetwork(const NetworkTask& task)
      : type_(task.settings.type),
        width_(signed_size(task.settings.width)),
        input_(task, width_),
        dropout_(task.settings.dropout),
        narrow_(add_linear("narrow", input_.word_vectors().size(1), width_)),
        forwards_(add_lstm("forwards")),
        backwards_(add_lstm("backwards")),
        output_(add_linear("output", 2 * width_, signed_size(task.classes))) {
    if (type_ != NetworkType::bilstm_attention) return;
    attention_hidden_ = add_linear("attention_hidden", 2 * width_, width_);
    attention_score_ = add_linear("attention_score", width_, 1);
  }

  torch::Tensor logits(Batch batch) override {
    PaddedWords words = input_.embed(
        batch, [&](const torch::Tensor& vectors) { return narrow_(drop(vectors, dropout_)); });
    words.values = outputs_of(words);
    return output_(drop(pool(words), dropout_));
  }

  void update_embeddings() override { input_.update(); }

  void store(Tensors& tensors) override {
    const GateInputs forwards =
        store_recurrence("forwards", forwards_->parameters(), gates, tensors);
    const GateInputs backwards =
        store_recurrence("backwards", backwards_->parameters(), gates, tensors);
    const torch::Tensor rows =
        torch::cat({narrow_(input_.word_vectors()), input_.character_vectors()});
    store_table(rows.matmul(torch::cat({forwards.weight, backwards.weight}).t()),
                torch::cat({forwards.bias, backwards.bias}), tensors);
    store_dense("output", pad_blocks(output_->weight, 1, 2), output_->bias, tensors);
    if (!attention_hidden_) return;
    store_dense("attention_hidden", pad_blocks(attention_hidden_->weight, 1, 2),
                attention_hidden_->bias, tensors);
    store_dense("attention_score", attention_score_->weight, attention_score_->bias, tensors);
  }

 private:
  static constexpr std::int64_t gates = 4;

  torch::nn::LSTM add_lstm(const std::string& name) {
    return register_module(
        name, torch::nn::LSTM(torch::nn::LSTMOptions(width_, width_).batch_first(true)));
  }

  /// libtorch's fast LSTM takes no packed sequences, so each direction has its own, and the
  /// backward one reads each example turned around, with its padding still at the end.
  torch::Tensor outputs_of(const PaddedWords& words) {
    const torch::Tensor mirrored =
        (words.lengths.unsqueeze(1) - 1 - torch::arange(words.values.size(1)))
            .clamp_min(0)
            .unsqueeze(2)
            .expand_as(words.values);
    const torch::Tensor back = std::get<0>(backwards_(words.values.gather(1, mirrored)));
    return torch::cat({std::get<0>(forwards_(words.values)), back.gather(1, mirrored)}, 2);
  }

  torch::Tensor pool(const PaddedWords& outputs) {
    const torch::Tensor mask = outputs.mask();
    const torch::Tensor padding = (mask - 1) * 1e4;
    if (type_ == NetworkType::bilstm_max) return (outputs.values + padding).amax(1);
    if (type_ == NetworkType::bilstm_mean) return (outputs.values * mask).sum(1) / mask.sum(1);
    // Equations 11 to 13.
    const torch::Tensor hidden = attention_hidden_(outputs.values).tanh();
    return (outputs.values * (attention_score_(hidden) + padding).softmax(1)).sum(1);
  }

  NetworkType type_;
  std::int64_t width_;
  WordInput input_;
  double dropout_;
  /// A linear bottleneck, which only limits the rank of the gates' input weights and saves most of
  /// the work.
  torch::nn::Linear narrow_;
  torch::nn::LSTM forwards_;
  torch::nn::LSTM backwards_;
  torch::nn::Linear output_;
  torch::nn::Linear attention_hidden_{nullptr};
  torch::nn::Linear attention_score_{nullptr};
};

}  // namespace webkind::training
