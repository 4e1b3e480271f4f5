#pragma once

#include <memory>
#include <string>

#include "model/safetensors.h"
#include "predict/loaded_model.h"

namespace webkind {

/// Throws Error, with the cause alone, where the archive is no whole model.
std::shared_ptr<const LoadedModel> model_of(Archive archive, bool is_shipped = false);

/// Finds and loads models as Model::load does.
std::shared_ptr<const LoadedModel> load_model(const std::string& name_or_path);
/// Loads a shipped model that helps another, only once for all tasks that are using it.
std::shared_ptr<const LoadedModel> load_helper(const std::string& name);
LoadedModels load_models(const std::vector<std::string>& names_or_paths);

}  // namespace webkind
