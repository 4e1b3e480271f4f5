#pragma once

#include <torch/torch.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "train/learners/network_task.h"

/// The training of every network shares these parts.
namespace webkind::training {

inline void start_torch(std::size_t threads, std::uint64_t seed) {
  torch::set_num_threads(static_cast<int>(threads));
  torch::manual_seed(seed);
}

inline std::unique_ptr<torch::optim::Optimizer> make_optimizer(
    const NetworkSettings& settings, const std::vector<torch::Tensor>& parameters) {
  if (settings.optimizer == Optimizer::rmsprop) {
    return std::make_unique<torch::optim::RMSprop>(
        parameters,
        torch::optim::RMSpropOptions(settings.learning_rate).alpha(0.9).eps(1e-7).momentum(0.7));
  }
  return std::make_unique<torch::optim::AdamW>(
      parameters, torch::optim::AdamWOptions(settings.learning_rate).weight_decay(0.02));
}

/// A running average of the weights, which does better than those of the last step.
class AveragedWeights {
 public:
  explicit AveragedWeights(std::vector<torch::Tensor> parameters)
      : parameters_(std::move(parameters)) {
    for (const auto& parameter : parameters_) averages_.push_back(parameter.detach().clone());
  }

  void update() {
    const torch::NoGradGuard no_gradients;
    const double share = std::max(9 / (10 + ++steps_), 0.002);
    for (std::size_t i = 0; i < parameters_.size(); ++i) averages_[i].lerp_(parameters_[i], share);
  }

  void swap_with_parameters() {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      torch::Tensor latest = parameters_[i].detach().clone();
      parameters_[i].detach().copy_(averages_[i]);
      averages_[i] = std::move(latest);
    }
  }

 private:
  std::vector<torch::Tensor> parameters_;
  std::vector<torch::Tensor> averages_;
  double steps_ = 0;
};

/// Moves a network's weights. Outside training, the network holds their average.
class Stepper {
 public:
  Stepper(torch::nn::Module& network, const NetworkSettings& settings)
      : network_(&network),
        optimizer_(make_optimizer(settings, network.parameters())),
        averages_(network.parameters()) {}

  void set_training(bool is_training) {
    if (network_->is_training() != is_training) averages_.swap_with_parameters();
    network_->train(is_training);
  }

  void step(const torch::Tensor& loss) {
    optimizer_->zero_grad();
    loss.backward();
    optimizer_->step();
    averages_.update();
  }

 private:
  torch::nn::Module* network_;
  std::unique_ptr<torch::optim::Optimizer> optimizer_;
  AveragedWeights averages_;
};

template <class Element>
std::vector<std::span<Element>> cut(std::span<Element> examples, std::size_t size) {
  std::vector<std::span<Element>> parts;
  for (std::size_t first = 0; first < examples.size(); first += size) {
    parts.push_back(examples.subspan(first, std::min(size, examples.size() - first)));
  }
  return parts;
}

/// Each batch has its longest example first.
template <class Element, class Length>
std::vector<std::span<Element>> shuffled_batches(std::vector<Element>& examples, std::size_t size,
                                                 Length length_of, Random& random) {
  // Sorting this many batches by length together saves padding and keeps a shuffled order.
  constexpr std::size_t sorted_together = 16;
  random.shuffle(examples);
  std::vector<std::span<Element>> batches;
  for (const auto run : cut(std::span(examples), size * sorted_together)) {
    std::ranges::stable_sort(run, std::greater(), length_of);
    for (const auto batch : cut(run, size)) batches.push_back(batch);
  }
  random.shuffle(batches);
  return batches;
}

}  // namespace webkind::training
