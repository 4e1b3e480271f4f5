#pragma once

#include "webkind/model.h"

namespace webkind::command {

inline std::vector<Model> load_models(const std::vector<std::string>& names) {
  std::vector<Model> models;
  models.reserve(names.size());
  for (const auto& name : names) models.push_back(Model::load(name));
  return models;
}

}  // namespace webkind::command
