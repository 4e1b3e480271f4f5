#pragma once

#include <memory>
#include <vector>

#include "classify/loaded_model.h"
#include "webkind/model.h"

namespace webkind {

/// Lets the API, and nobody outside it, see what is behind a Model.
struct ModelAccess {
  static const LoadedModel& loaded(const Model& model) { return *model.loaded_; }

  static std::vector<LoadedModel> set_of(const std::vector<Model>& models) {
    std::vector<LoadedModel> set;
    set.reserve(models.size());
    for (const Model& model : models) set.push_back(loaded(model));
    return set;
  }
};

}  // namespace webkind
