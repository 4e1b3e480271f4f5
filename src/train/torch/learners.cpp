// The one file that is compiled with libtorch, whose headers take half a minute.

#include <torch/torch.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "train/network_task.h"
#include "train/torch/average_network.h"
#include "train/torch/lstm_network.h"
#include "train/torch/paper_network.h"
#include "train/torch/pooled_network.h"

namespace webkind::training {
namespace {

/// So many batches are sorted by length together: little padding, and still a shuffled order.
constexpr std::size_t batches_sorted_together = 16;
constexpr std::size_t scoring_batch = 256;

std::size_t length_of(const Example* example) { return example->input.length(); }

std::shared_ptr<Trainable> make_network(const NetworkTask& task) {
  torch::set_num_threads(static_cast<int>(task.threads));
  torch::manual_seed(task.seed);
  if (task.settings.type == NetworkType::average) return std::make_shared<AverageNetwork>(task);
  if (task.settings.type == NetworkType::pooled) return std::make_shared<PooledNetwork>(task);
  if (has_lstm(task.settings.type)) return std::make_shared<LstmNetwork>(task);
  return std::make_shared<PaperNetwork>(task);
}

std::unique_ptr<torch::optim::Optimizer> make_optimizer(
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

class NetworkLearner final : public Learner {
 public:
  explicit NetworkLearner(const NetworkTask& task)
      : task_(task),
        network_(make_network(task)),
        optimizer_(make_optimizer(task.settings, network_->parameters())),
        averages_(network_->parameters()),
        random_(task.seed) {}

  void train_epoch(const std::function<void(double)>& on_fraction) override {
    set_training(true);
    std::vector<Batch> batches;
    if (!std::exchange(is_pretrained_, true)) batches = shuffled_batches(task_.pretraining);
    std::ranges::copy(shuffled_batches(task_.examples), std::back_inserter(batches));
    for (std::size_t i = 0; i < batches.size(); ++i) {
      optimizer_->zero_grad();
      loss_of(batches[i]).backward();
      optimizer_->step();
      network_->update_embeddings();
      averages_.update();
      on_fraction(static_cast<double>(i + 1) / static_cast<double>(batches.size()));
    }
  }

  Matrix logits(const Selection& examples) override {
    set_training(false);
    const torch::NoGradGuard no_gradients;
    std::vector<std::int64_t> order(examples.size());
    std::iota(order.begin(), order.end(), 0);
    const auto example_at = [&](std::int64_t i) { return examples[static_cast<std::size_t>(i)]; };
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::int64_t i) { return length_of(example_at(i)); });
    Selection sorted;
    for (const std::int64_t i : order) sorted.push_back(example_at(i));
    std::vector<torch::Tensor> parts;
    for (const Batch batch : cut(sorted, scoring_batch)) parts.push_back(network_->logits(batch));
    return to_matrix(torch::cat(parts).index_select(0, to_torch(order).argsort()));
  }

  void store(Tensors& tensors) override {
    set_training(false);
    const torch::NoGradGuard no_gradients;
    network_->store(tensors);
  }

 private:
  static std::vector<std::span<const Example*>> cut(std::span<const Example*> examples,
                                                    std::size_t size) {
    std::vector<std::span<const Example*>> parts;
    for (std::size_t first = 0; first < examples.size(); first += size) {
      parts.push_back(examples.subspan(first, std::min(size, examples.size() - first)));
    }
    return parts;
  }

  /// Outside training, the network holds the averaged weights.
  void set_training(bool is_training) {
    if (network_->is_training() != is_training) averages_.swap_with_parameters();
    network_->train(is_training);
  }

  std::vector<Batch> shuffled_batches(Selection& examples) {
    const std::size_t size = task_.settings.batch_size;
    random_.shuffle(examples);
    std::vector<Batch> batches;
    for (const auto run : cut(examples, size * batches_sorted_together)) {
      std::ranges::stable_sort(run, std::greater(), length_of);
      for (const Batch batch : cut(run, size)) batches.push_back(batch);
    }
    random_.shuffle(batches);
    return batches;
  }

  /// Cross-entropy, with an example's weight shared among its labels.
  torch::Tensor loss_of(Batch batch) {
    Matrix targets(batch.size(), task_.classes);
    std::vector<float> familiarities;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Example& example = *batch[i];
      for (const std::uint32_t label : example.labels) {
        targets[i][label] = example.weight / static_cast<float>(example.labels.size());
      }
      familiarities.push_back(example.input.familiarity);
    }
    const torch::Tensor logits = network_->logits(batch) * to_torch(familiarities).unsqueeze(1);
    return -(logits.log_softmax(1) * to_torch(targets)).sum() / signed_size(batch.size());
  }

  NetworkTask task_;
  std::shared_ptr<Trainable> network_;
  std::unique_ptr<torch::optim::Optimizer> optimizer_;
  AveragedWeights averages_;
  Random random_;
  bool is_pretrained_ = false;
};

}  // namespace
}  // namespace webkind::training

webkind::Learner* webkind::webkind_new_network_learner(const NetworkTask& task) {
  return std::make_unique<training::NetworkLearner>(task).release();
}
