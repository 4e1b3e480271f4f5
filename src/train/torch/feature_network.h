#pragma once

#include <cmath>

#include "train/torch/trainable.h"

namespace webkind::training {

/// Logistic regression on an image's features.
class FeatureNetwork final : public Trainable {
 public:
  explicit FeatureNetwork(const NetworkTask& task)
      : standardise_(features_of(task.examples)),
        dropout_(task.settings.dropout),
        output_(
            add_linear("output", features_of(task.examples).size(1), signed_size(task.classes))),
        gain_(1 / std::sqrt(static_cast<double>(output_->weight.size(1)))) {
    torch::nn::init::zeros_(output_->weight);
    torch::nn::init::zeros_(output_->bias);
  }

  torch::Tensor logits(Batch batch) override {
    return output_(drop(gain_ * standardise_(features_of(batch)), dropout_));
  }

  void store(Tensors& tensors) override {
    standardise_.store("output", gain_ * output_->weight, output_->bias, tensors);
  }

 private:
  static torch::Tensor features_of(Batch batch) {
    return stack_rows(batch, [](const Example* each) { return each->input.image_features; });
  }

  Standardiser standardise_;
  double dropout_;
  torch::nn::Linear output_;
  /// Makes a step as large for any number of features.
  double gain_;
};

}  // namespace webkind::training
