#include "webkind/model.h"

#include "classify/loaded_model.h"
#include "model/model_file.h"
#include "webkind/webkind.h"

namespace webkind {

Model Model::load(const std::string& name_or_path) {
  return Model(std::make_shared<const LoadedModel>(load_model(name_or_path)));
}

std::vector<std::string> Model::shipped() { return shipped_names(); }

const ModelInfo& Model::info() const { return *loaded_->info; }

std::string_view version() { return WEBKIND_VERSION; }

}  // namespace webkind
