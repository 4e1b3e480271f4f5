#include "train/validation/fitting.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "base/option_names.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// The least fall in validation loss that is worth another epoch.
constexpr double least_gain = 1e-4;
[[noreturn]] void fail_diverged() {
  throw Error(with_options("training diverged; try a lower `learning_rate`"));
}

class EpochRunner {
 public:
  EpochRunner(EpochLearner& learner, const Stage& stage) : learner_(&learner), stage_(&stage) {}

  /// Trains one more epoch, unless the last is done.
  bool next() {
    if (epoch_ == stage_->max_epochs) return false;
    ++epoch_;
    learner_->train_epoch([&](double fraction) { report(fraction, std::nullopt); });
    return true;
  }

  [[nodiscard]] std::size_t epoch() const { return epoch_; }

  void report(double fraction, std::optional<double> validation_accuracy) const {
    if (!stage_->on_progress) return;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    const double done = static_cast<double>(epoch_ - 1) + fraction;
    stage_->on_progress(
        {.stage = stage_->name,
         .epoch = epoch_,
         .max_epochs = stage_->max_epochs,
         .fraction = fraction,
         .seconds_left = spent.count() / done * (static_cast<double>(stage_->max_epochs) - done),
         .validation_accuracy = validation_accuracy});
  }

 private:
  EpochLearner* learner_;
  const Stage* stage_;
  std::size_t epoch_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void take_logits(const Matrix& logits, PartLogits part, std::vector<HeldOut>& held_out) {
  for (std::size_t i = 0; i < held_out.size(); ++i) {
    const float scale = part == &HeldOut::network ? held_out[i].example->input.familiarity : 1;
    std::ranges::transform(logits[i], (held_out[i].*part).begin(),
                           [&](float x) { return scale * x; });
  }
}

}  // namespace

std::size_t fit_with_early_stopping(Learner& learner, const Stage& stage, PartLogits part,
                                    std::vector<HeldOut>& held_out, Tensors* tensors) {
  Selection examples;
  for (const HeldOut& answer : held_out) examples.push_back(answer.example);
  double best_loss = std::numeric_limits<double>::infinity();
  std::size_t best_epoch = 0;
  Matrix best_logits;
  EpochRunner runner(learner, stage);
  while (runner.epoch() < best_epoch + stage.patience && runner.next()) {
    Matrix logits = learner.logits(examples);
    take_logits(logits, part, held_out);
    const Calibration calibration = stage.calibrator(held_out);
    runner.report(1, calibration.accuracy);
    if (!(calibration.loss < best_loss - least_gain)) continue;
    best_loss = calibration.loss;
    best_epoch = runner.epoch();
    best_logits = std::move(logits);
    if (tensors != nullptr) learner.store(*tensors);
  }
  if (best_epoch == 0) fail_diverged();
  take_logits(best_logits, part, held_out);
  return best_epoch;
}

std::size_t held_out_count(std::size_t rows, const TrainingOptions& options) {
  return static_cast<std::size_t>(
      std::ceil(static_cast<double>(rows - 1) * options.validation_share));
}

HeldOutScore fit_with_early_stopping(LossLearner& learner, const Stage& stage, Tensors& tensors) {
  HeldOutScore best{.loss = std::numeric_limits<double>::infinity()};
  std::size_t best_epoch = 0;
  EpochRunner runner(learner, stage);
  while (runner.epoch() < best_epoch + stage.patience && runner.next()) {
    const HeldOutScore score = learner.validate();
    runner.report(1, score.accuracy);
    if (!(score.loss < best.loss - least_gain)) continue;
    best = score;
    best_epoch = runner.epoch();
    learner.store(tensors);
  }
  if (best_epoch == 0) fail_diverged();
  return best;
}

void fit(Learner& learner, const Stage& stage, Tensors& tensors) {
  EpochRunner runner(learner, stage);
  while (runner.next()) {
  }
  learner.store(tensors);
}

}  // namespace webkind
