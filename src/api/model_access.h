#pragma once

#include <memory>
#include <vector>

#include "classify/scorer.h"
#include "webkind/model.h"

namespace webkind {

/// Lets the API, and nobody outside it, see what is behind a Model.
struct ModelAccess {
  static const Scorer& scorer(const Model& model) { return *model.scorer_; }

  static std::vector<std::shared_ptr<const Scorer>> scorers(const std::vector<Model>& models) {
    std::vector<std::shared_ptr<const Scorer>> scorers;
    scorers.reserve(models.size());
    for (const Model& model : models) scorers.push_back(model.scorer_);
    return scorers;
  }
};

}  // namespace webkind
