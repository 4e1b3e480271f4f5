#pragma once

#include <vector>

#include "classify/reading.h"
#include "model/description.h"
#include "nn/input.h"

namespace webkind {

/// What the linear part sees, as rows of its weights. Model files rely on exactly these hashes.
std::vector<WeightedRow> features_of(const Reading& reading, Kind kind,
                                     const Preprocessing& preprocessing);

}  // namespace webkind
