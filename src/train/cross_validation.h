#pragma once

#include <cstddef>

#include "train/data/dataset.h"
#include "webkind/evaluation.h"

namespace webkind {

/// Scores each fold with a model trained, validation and all, on the other folds alone.
Evaluation evaluate_by_folds(const Dataset& dataset, std::size_t folds, const DataOptions& data,
                             const TrainingOptions& options);

}  // namespace webkind
