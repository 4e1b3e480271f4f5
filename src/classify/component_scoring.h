#pragma once

#include <vector>

#include "classify/scorer.h"
#include "webkind/options.h"

namespace webkind {

/// Gives each component the model's prediction, and returns what the options' strategy makes of
/// them, scaled to add up to one. It is empty under Strategy::whole, or where no component counts.
Scores score_components(const Scorer& model, const ClassifierOptions& options,
                        std::vector<Component>& components);

}  // namespace webkind
