#pragma once

#include "webkind/model.h"

namespace webkind::command {

inline std::vector<Model> load_models(const std::vector<std::string>& names) {
  std::vector<Model> models;
  models.reserve(names.size());
  for (const auto& name : names) models.push_back(Model::load(name));
  return models;
}

/// Gives the kind of model that `labels` makes for such items.
inline Kind kind_of_labels(Kind of_items) {
  return of_items == Kind::url || of_items == Kind::form ? of_items : Kind::text;
}

/// Says where the models of a run come from.
struct ModelSources {
  std::vector<std::string> names;
  /// Each is a file of categories, or "iab".
  std::vector<std::string> labels;

  [[nodiscard]] std::vector<Model> load(Kind kind, const ClassifierOptions& options) const {
    std::vector<Model> models = load_models(names);
    for (const std::string& file : labels)
      models.push_back(Model::from_labels(
          file, {kind_of_labels(kind), options.use_other, options.encoding, options.on_warning}));
    return models;
  }
};

}  // namespace webkind::command
