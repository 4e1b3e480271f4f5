#include "webkind/model.h"

#include "model/model_file.h"
#include "tasks/kinds.h"
#include "tasks/models.h"
#include "webkind/webkind.h"

namespace webkind {

Model Model::load(const std::string& name_or_path) { return Model(load_model(name_or_path)); }

std::vector<std::string> Model::shipped() { return shipped_names(); }

std::vector<std::string> Model::defaults(Kind kind) { return default_model_names(kind); }

const ModelInfo& Model::info() const { return *loaded_->info(); }

std::string_view version() { return WEBKIND_VERSION; }

}  // namespace webkind
