#pragma once

#include <cstddef>
#include <vector>

#include "eval/metrics.h"
#include "predict/predictor.h"
#include "train/data/dataset.h"

namespace webkind {

Outcome outcome_of_sample(const Predictor& model, const Sample& sample);

/// Answers each fold with a model trained, validation and all, on the other folds alone. The
/// outcomes are in the order of the samples.
std::vector<Outcome> outcomes_by_folds(const Dataset& dataset, std::size_t folds,
                                       const DataOptions& data, const TrainingOptions& options);

}  // namespace webkind
