#pragma once

#include <vector>

#include "model/safetensors.h"
#include "train/dataset.h"
#include "webkind/evaluation.h"
#include "webkind/options.h"

namespace webkind {

struct TrainedModel {
  /// Whole in itself, whatever `share_vectors` says.
  Archive archive;
  TrainingSummary summary;
};

TrainedModel train_model(Kind kind, std::vector<const Sample*> samples, const DataOptions& data,
                         const TrainingOptions& options);

}  // namespace webkind
