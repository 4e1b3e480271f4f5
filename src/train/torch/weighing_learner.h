#pragma once

#include <vector>

#include "train/torch/conversion.h"
#include "train/torch/optimisation.h"

namespace webkind::training {

/// Trains the libtorch twin of Weigher, so that equation 5 gives the right labels most of a page.
class WeighingLearner final : public LossLearner, public torch::nn::Module {
 public:
  explicit WeighingLearner(const WeighingTask& task)
      : task_(task),
        standardise_(cues_of(task.training)),
        hidden_(
            register_module("hidden", torch::nn::Linear(signed_size(task.training[0]->cues.width()),
                                                        signed_size(task.settings.width)))),
        local_(register_module("local", torch::nn::Linear(signed_size(task.settings.width), 1))),
        global_(register_module("global", torch::nn::Linear(2, 1))),
        stepper_(*this, task.settings),
        random_(task.seed) {}

  void train_epoch(const std::function<void(double)>& on_fraction) override {
    stepper_.set_training(true);
    random_.shuffle(task_.training);
    for (const auto batch : cut(std::span(task_.training), task_.settings.batch_size)) {
      torch::Tensor loss = torch::zeros({});
      for (const WeighingExample* page : batch) loss = loss + loss_of(*page, scores_of(*page));
      stepper_.step(loss / signed_size(batch.size()));
    }
    on_fraction(1);
  }

  HeldOutScore validate() override {
    stepper_.set_training(false);
    const torch::NoGradGuard no_gradients;
    const auto pages = static_cast<double>(task_.held_out.size());
    HeldOutScore score;
    for (const WeighingExample* page : task_.held_out) {
      const torch::Tensor scores = scores_of(*page);
      score.loss += loss_of(*page, scores).item<double>() / pages;
      score.accuracy += page->is_right[scores.argmax().item<std::int64_t>()] / pages;
    }
    return score;
  }

  void store(Tensors& tensors) override {
    stepper_.set_training(false);
    const torch::NoGradGuard no_gradients;
    standardise_.store("hidden", hidden_->weight, hidden_->bias, tensors);
    store_dense("local", local_->weight, local_->bias, tensors);
    store_dense("global", global_->weight, global_->bias, tensors);
  }

 private:
  static torch::Tensor cues_of(const std::vector<const WeighingExample*>& pages) {
    std::vector<torch::Tensor> cues;
    cues.reserve(pages.size());
    for (const WeighingExample* page : pages) cues.push_back(to_torch(page->cues));
    return torch::cat(cues);
  }

  static torch::Tensor loss_of(const WeighingExample& page, const torch::Tensor& scores) {
    return -(scores.dot(to_torch(page.is_right)) + 1e-4).log();
  }

  torch::Tensor scores_of(const WeighingExample& page) {
    const torch::Tensor is_image = to_torch(page.is_image);
    const torch::Tensor hidden = hidden_(standardise_(to_torch(page.cues))).tanh();
    const torch::Tensor local =
        local_(torch::dropout(hidden, task_.settings.dropout, is_training()));
    const torch::Tensor of_images =
        global_(torch::stack({is_image.sum(), (1 - is_image).sum()}).log1p()).sigmoid();
    const torch::Tensor weights =
        local.squeeze(1).exp() * ((is_image * of_images) + ((1 - is_image) * (1 - of_images)));
    return (weights / weights.sum()).matmul(to_torch(page.scores));
  }

  WeighingTask task_;
  Standardiser standardise_;
  torch::nn::Linear hidden_;
  torch::nn::Linear local_;
  torch::nn::Linear global_;
  Stepper stepper_;
  Random random_;
};

}  // namespace webkind::training
