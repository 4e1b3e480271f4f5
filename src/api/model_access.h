#pragma once

#include <memory>
#include <vector>

#include "predict/loaded_model.h"
#include "webkind/model.h"

namespace webkind {

/// Lets the API, and nobody outside it, see what is behind a Model.
struct ModelAccess {
  static LoadedModels loaded(const std::vector<Model>& models) {
    LoadedModels all;
    all.reserve(models.size());
    for (const Model& model : models) all.push_back(model.loaded_);
    return all;
  }

  static const std::filesystem::path& file(const Model& model) { return model.file_; }
};

}  // namespace webkind
