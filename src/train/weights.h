#pragma once

#include "train/trainer.h"

namespace webkind {

/// Learns the local and global weights of pages' components, from their labels or meta keywords.
TrainedModel train_weights(const DataOptions& data, const TrainingOptions& options);

}  // namespace webkind
