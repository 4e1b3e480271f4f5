#pragma once

#include <span>
#include <vector>

#include "predict/trained_predictor.h"
#include "train/learners/learner.h"

namespace webkind {

/// Holds what the two parts of a model said of an example that they were not trained on.
struct HeldOut {
  const Example* example = nullptr;
  /// A part that the model lacks says all zeros. The network's are scaled by familiarity.
  std::vector<float> linear;
  std::vector<float> network;
};

struct Calibration {
  Mix mix;
  /// The mean cross-entropy that is left, which early stopping goes by.
  double loss = 0;
  double accuracy = 0;
  /// Where labels do not exclude each other, each has a bias of its own.
  std::vector<float> biases;

  [[nodiscard]] Scores scores_of(const HeldOut& answer,
                                 std::span<const float> prior_shift = {}) const;
};

/// The weights of the parts that make the scores the best probabilities.
Calibration calibrate(std::span<const HeldOut> answers);

/// No score reaches this threshold.
inline constexpr float never_sure = 2;

/// Gives the lowest score from which up the answers reach `accuracy`, or `never_sure`. A
/// `prior_shift` has the logarithm of how much commoner each label is in use than in the answers.
float sure_threshold(std::span<const HeldOut> answers, const Calibration& calibration,
                     double accuracy, std::span<const float> prior_shift = {});

}  // namespace webkind
