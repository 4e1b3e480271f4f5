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

  /// `models` or, without any, the kind's defaults.
  static std::vector<LoadedModel> set_for(Kind kind, const std::vector<Model>& models,
                                          const ClassifierOptions& options) {
    if (!models.empty()) return set_of(models);
    if (kind == Kind::url) return {load_model("url-topics"), load_model("url-kids")};
    if (kind == Kind::form) return {load_model("form-type"), load_model("form-domain")};
    if (kind == Kind::image) return {load_model("captioner")};
    if (kind == Kind::text || !options.use_url) return {load_model("text-topics")};
    return {load_model("text-topics"), load_model("url-topics")};
  }
};

}  // namespace webkind
