#pragma once

#include <string>
#include <vector>

#include "train/torch/trainable.h"

namespace webkind::training {

/// The URL paper's CNN-BiGRU, and its baselines, which leave out a layer or a direction.
class PaperNetwork final : public Trainable {
 public:
  explicit PaperNetwork(const NetworkTask& task)
      : input_(task, signed_size(task.embeddings->vectors.values.width())),
        dropout_(task.settings.dropout) {
    const NetworkType type = task.settings.type;
    const std::int64_t width = signed_size(task.settings.width);
    std::int64_t features = input_.word_vectors().size(1);
    if (type == NetworkType::cnn || type == NetworkType::cnn_bigru) {
      convolution_ = register_module(
          "convolution",
          torch::nn::Conv1d(torch::nn::Conv1dOptions(features, width, window).padding(window / 2)));
      features = width;
    }
    if (type != NetworkType::cnn) {
      directions_ = type == NetworkType::gru ? 1 : 2;
      gru_ = register_module(
          "gru",
          torch::nn::GRU(torch::nn::GRUOptions(features, width).bidirectional(directions_ == 2)));
      features = directions_ * width;
    }
    output_ = add_linear("output", features, signed_size(task.classes));
  }

  torch::Tensor logits(Batch batch) override {
    PaddedWords words = input_.embed(batch);
    words.values = drop(words.values, dropout_);
    if (convolution_) words.values = convolve(words.values).relu() * words.mask();
    if (gru_) words.values = states_of(words);
    return output_(drop(words.values.amax(1), dropout_));
  }

  void update_embeddings() override { input_.update(); }

  void store(Tensors& tensors) override {
    if (convolution_) {
      const torch::Tensor taps =
          pad_blocks(convolution_->weight.permute({2, 0, 1}).flatten(0, 1), 0, window);
      store_table(input_.all_vectors().matmul(taps.t()), pad_blocks(convolution_->bias, 0),
                  tensors);
    }
    if (gru_) store_gru(tensors);
    store_dense("output", pad_blocks(output_->weight, 1, directions_), output_->bias, tensors);
  }

 private:
  static constexpr auto window = static_cast<std::int64_t>(convolution_window);
  static constexpr std::int64_t gates = 3;

  torch::Tensor convolve(const torch::Tensor& words) {
    return convolution_(words.transpose(1, 2)).transpose(1, 2);
  }

  /// Past an example's end they are -1, which no state is below.
  torch::Tensor states_of(const PaddedWords& words) {
    const auto packed =
        torch::nn::utils::rnn::pack_padded_sequence(words.values, words.lengths, true);
    const auto states = std::get<0>(gru_->forward_with_packed_input(packed));
    return std::get<0>(torch::nn::utils::rnn::pad_packed_sequence(states, true, -1));
  }

  void store_gru(Tensors& tensors) {
    std::vector<torch::Tensor> weights;
    std::vector<torch::Tensor> biases;
    const std::vector<torch::Tensor> parameters = gru_->parameters();
    for (std::size_t first = 0; first < parameters.size(); first += 4) {
      const GateInputs inputs =
          store_recurrence(first == 0 ? "forwards" : "backwards",
                           std::span(parameters).subspan(first), gates, tensors);
      weights.push_back(inputs.weight);
      biases.push_back(inputs.bias);
    }
    if (convolution_) {
      store_dense("to_gates", pad_blocks(torch::cat(weights), 1), torch::cat(biases), tensors);
    } else {
      store_table(input_.all_vectors().matmul(torch::cat(weights).t()), torch::cat(biases),
                  tensors);
    }
  }

  WordInput input_;
  double dropout_;
  std::int64_t directions_ = 1;
  torch::nn::Conv1d convolution_{nullptr};
  torch::nn::GRU gru_{nullptr};
  torch::nn::Linear output_{nullptr};
};

}  // namespace webkind::training
