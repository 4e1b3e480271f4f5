#pragma once

#include <string>
#include <vector>

#include "classify/loaded_model.h"
#include "train/trainer.h"

namespace webkind {

/// Whether the data is a table with captions and no labels.
bool holds_captions(const DataOptions& data);

/// From a table with a row for each caption of each file.
TrainedModel train_captioner(const DataOptions& data, const TrainingOptions& options);
Evaluation evaluate_captioner(const DataOptions& data, const LoadedModel& model);

}  // namespace webkind
