#pragma once

#include <string>
#include <vector>

#include "tasks/models.h"
#include "train/trainer.h"

namespace webkind {

/// Says whether the data is a table with captions and no labels.
bool holds_captions(const DataOptions& data);

/// Learns from a table with a row for each caption of each file.
TrainedModel train_captioner(const DataOptions& data, const TrainingOptions& options);
Evaluation evaluate_captioner(const DataOptions& data,
                              const std::shared_ptr<const LoadedModel>& model);

}  // namespace webkind
