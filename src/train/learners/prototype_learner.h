#pragma once

#include <memory>

#include "train/labels/prototypes.h"
#include "train/learners/learner.h"

namespace webkind {

/// Logistic regression on the topic vectors, with the prototypes as the mean of its prior. So a few
/// rows move it little, and many rows decide. It needs one epoch, and no examples at all.
/// The prototypes must outlive it.
std::unique_ptr<Learner> make_prototype_learner(const Prototypes& prototypes, Selection examples);

}  // namespace webkind
