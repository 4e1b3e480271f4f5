#pragma once

#include <vector>

#include "train/corpus/corpus.h"
#include "train/validation/calibration.h"

namespace webkind {

/// The examples, divided into those to train on and those to judge by.
struct ValidationSplit {
  Selection training;
  std::vector<HeldOut> held_out;
};

/// One split or, for few rows, several whose held-out parts cover them all. None where the rows
/// are too few to hold any out.
std::vector<ValidationSplit> cut_validation_parts(const Corpus& corpus, const DataOptions& data,
                                                  const TrainingOptions& options);

}  // namespace webkind
