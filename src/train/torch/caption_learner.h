#pragma once

#include <utility>
#include <vector>

#include "nn/merge_network.h"
#include "train/torch/conversion.h"
#include "train/torch/optimisation.h"

namespace webkind::training {

/// Trains the libtorch twin of MergeNetwork to tell each next word of a caption.
class CaptionLearner final : public LossLearner, public torch::nn::Module {
 public:
  explicit CaptionLearner(const CaptionTask& task)
      : task_(task),
        width_(signed_size(task.settings.width)),
        standardise_(features_of(task.training)),
        words_(register_module("words", torch::nn::Embedding(signed_size(task.rows), width_))),
        lstm_(register_module(
            "lstm", torch::nn::LSTM(torch::nn::LSTMOptions(width_, width_).batch_first(true)))),
        from_image_(register_module(
            "image",
            torch::nn::Linear(signed_size(task.training[0].features->size()), 2 * width_))),
        from_state_(register_module("state", torch::nn::Linear(width_, 2 * width_))),
        output_(register_module("output", torch::nn::Linear(2 * width_, signed_size(task.rows)))),
        stepper_(*this, task.settings),
        random_(task.seed) {
    words_->weight.detach().mul_(0.3);
    // The image is a factor of the state, so it starts near one and lets the state through.
    from_image_->bias.detach().add_(1);
  }

  void train_epoch(const std::function<void(double)>& on_fraction) override {
    stepper_.set_training(true);
    const auto batches = batches_of(task_.training);
    for (std::size_t i = 0; i < batches.size(); ++i) {
      const auto [logits, targets] = next_words(batches[i]);
      stepper_.step(torch::cross_entropy_loss(logits, targets));
      on_fraction(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
    }
  }

  HeldOutScore validate() override {
    stepper_.set_training(false);
    const torch::NoGradGuard no_gradients;
    HeldOutScore sums;
    double words = 0;
    for (const auto batch : batches_of(task_.held_out)) {
      const auto [logits, targets] = next_words(batch);
      sums.loss +=
          torch::cross_entropy_loss(logits, targets, {}, at::Reduction::Sum).item<double>();
      sums.accuracy += logits.argmax(1).eq(targets).sum().item<double>();
      words += static_cast<double>(targets.size(0));
    }
    return {sums.loss / words, sums.accuracy / words};
  }

  void store(Tensors& tensors) override {
    stepper_.set_training(false);
    const torch::NoGradGuard no_gradients;
    const GateInputs gates = store_recurrence("lstm", lstm_->parameters(), 4, tensors);
    store_table(words_->weight.matmul(gates.weight.t()), gates.bias, tensors);
    standardise_.store("image", image_gain * from_image_->weight, from_image_->bias, tensors);
    store_dense("state", pad_blocks(from_state_->weight, 1), from_state_->bias, tensors);
    RowTable::store(to_matrix(output_->weight), "network.output.weight", tensors);
    tensors["network.output.bias"] = to_stored(output_->bias);
  }

 private:
  /// Lets the image be learnt more slowly than the language.
  static constexpr double image_gain = 0.25;

  using Captions = std::span<const CaptionExample>;

  static torch::Tensor features_of(Captions captions) {
    return stack_rows(captions, [](const CaptionExample& each) { return *each.features; });
  }

  std::vector<std::span<CaptionExample>> batches_of(std::vector<CaptionExample>& examples) {
    const auto length_of = [](const CaptionExample& each) { return each.words.size(); };
    return shuffled_batches(examples, task_.settings.batch_size, length_of, random_);
  }

  [[nodiscard]] torch::Tensor drop(const torch::Tensor& values) const {
    return torch::dropout(values, task_.settings.dropout, is_training());
  }

  /// The logits at each position of each caption, and the word that stands there.
  std::pair<torch::Tensor, torch::Tensor> next_words(Captions batch) {
    const std::size_t steps = batch.front().words.size() + 1;
    std::vector<std::int64_t> previous(batch.size() * steps, MergeNetwork::boundary);
    std::vector<std::int64_t> positions;
    std::vector<std::int64_t> targets;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto& words = batch[i].words;
      std::ranges::copy(words, previous.begin() + signed_size((i * steps) + 1));
      std::ranges::copy(words, std::back_inserter(targets));
      targets.push_back(MergeNetwork::boundary);
      for (std::size_t step = 0; step <= words.size(); ++step)
        positions.push_back(signed_size((i * steps) + step));
    }
    const torch::Tensor embedded = words_(to_torch(previous).view({-1, signed_size(steps)}));
    const torch::Tensor states =
        std::get<0>(lstm_(embedded)).flatten(0, 1).index_select(0, to_torch(positions));
    // An image comes with each of its captions and is soon overfitted, so dropout is applied to it
    // twice.
    const torch::Tensor images =
        from_image_(drop(drop(image_gain * standardise_(features_of(batch)))))
            .index_select(0, to_torch(positions).floor_divide(signed_size(steps)));
    return {output_(drop((from_state_(drop(states)) * images).relu())), to_torch(targets)};
  }

  CaptionTask task_;
  std::int64_t width_;
  Standardiser standardise_;
  torch::nn::Embedding words_;
  torch::nn::LSTM lstm_;
  torch::nn::Linear from_image_;
  torch::nn::Linear from_state_;
  torch::nn::Linear output_;
  Stepper stepper_;
  Random random_;
};

}  // namespace webkind::training
