#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "train/learners/learner.h"
#include "train/validation/calibration.h"
#include "webkind/options.h"

namespace webkind {

/// One run of a learner through its epochs.
struct Stage {
  std::string name;
  std::size_t max_epochs = 0;
  /// Epochs without a better validation loss after which it stops.
  std::size_t patience = 0;
  std::function<void(const TrainingProgress&)> on_progress;
  /// Gives the loss that early stopping goes by.
  Calibration (*calibrator)(std::span<const HeldOut>) = calibrate;
};

/// Points to the logits in a HeldOut that a learner gives.
using PartLogits = std::vector<float> HeldOut::*;

/// Trains for as long as the calibrated loss on `held_out` falls, counting in what the other part
/// has said there. Leaves the best epoch's logits in `held_out` and, unless it is null, its
/// tensors in `tensors`. Returns that epoch.
std::size_t fit_with_early_stopping(Learner& learner, const Stage& stage, PartLogits part,
                                    std::vector<HeldOut>& held_out, Tensors* tensors);

/// Says how many of `rows` to hold out: at least one, and never all of two or more.
std::size_t held_out_count(std::size_t rows, const TrainingOptions& options);

/// Trains for as long as the held-out loss falls, and leaves the best epoch's tensors.
HeldOutScore fit_with_early_stopping(LossLearner& learner, const Stage& stage, Tensors& tensors);

/// Trains for all of the stage's epochs.
void fit(Learner& learner, const Stage& stage, Tensors& tensors);

}  // namespace webkind
