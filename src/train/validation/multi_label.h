#pragma once

#include <span>
#include <vector>

#include "train/validation/calibration.h"

namespace webkind {

/// Fits the weights of the parts, and a bias for each label, so that each label's score is the
/// probability that it applies. The accuracy is that of the best label.
Calibration calibrate_each_label(std::span<const HeldOut> answers);

/// Gives for each label the score from which it applies: that with the best F1 on `answers`.
std::vector<float> label_thresholds(std::span<const HeldOut> answers,
                                    const Calibration& calibration, std::size_t labels);

}  // namespace webkind
