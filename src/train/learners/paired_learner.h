#pragma once

#include <functional>
#include <memory>

#include "train/learners/learner.h"

namespace webkind {

/// Trains two learners side by side, an epoch at a time. It gives the logits of `validated`, and
/// stores the weights of the one that `make_final` makes. So when validation has found the best
/// epoch, the final weights are those of that epoch, and need no second run.
std::unique_ptr<Learner> make_paired_learner(std::unique_ptr<Learner> validated,
                                             std::function<std::unique_ptr<Learner>()> make_final);

}  // namespace webkind
