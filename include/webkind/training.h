#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "webkind/evaluation.h"
#include "webkind/export.h"
#include "webkind/model.h"
#include "webkind/options.h"

namespace webkind {

/// Trains a model and writes it to `output`, atomically. With `options.labels`, the data's path may
/// be empty.
WEBKIND_API TrainingSummary train(const DataOptions& data, const std::filesystem::path& output,
                                  const TrainingOptions& options = {});

/// Scores models on labelled items: one evaluation for each model whose predictions appear in
/// records.
WEBKIND_API std::vector<Evaluation> evaluate(const DataOptions& data,
                                             const std::vector<Model>& models,
                                             const EvaluationOptions& options = {});

/// Divides the items into `folds` by site, and scores each with a model trained on the others.
WEBKIND_API Evaluation cross_validate(const DataOptions& data, std::size_t folds,
                                      const TrainingOptions& training = {},
                                      const EvaluationOptions& options = {});

/// `options` with the architecture and preprocessing of `model`, where it leaves them unset.
WEBKIND_API TrainingOptions training_like(const Model& model, TrainingOptions options = {});

}  // namespace webkind
