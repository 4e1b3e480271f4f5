#include "webkind/model.h"

#include "base/files.h"
#include "base/version.h"
#include "combine/url_help.h"
#include "model/catalogue.h"
#include "tasks/models.h"
#include "train/label_model.h"
#include "webkind/error.h"
#include "webkind/webkind.h"

namespace webkind {

Model Model::load(const std::string& name_or_path) {
  return Model(load_model(name_or_path), name_or_path);
}

Model Model::from_labels(const std::string& file_or_iab, const LabelOptions& options) {
  const Taxonomy taxonomy = Taxonomy::load(file_or_iab, options.encoding);
  try {
    return Model(model_of(model_from_names(name_of_labels(file_or_iab), taxonomy, options)),
                 file_or_iab);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    fail_in(file_or_iab, error.what());
  }
}

Model Model::from_labels(const std::string& name, const std::vector<Category>& categories,
                         const LabelOptions& options) {
  return Model(model_of(model_from_names(name, Taxonomy(categories), options)));
}

std::vector<std::string> Model::shipped() { return shipped_names(); }

std::vector<std::string> Model::defaults(Kind kind, Purpose purpose) {
  return default_model_names(kind, purpose);
}

bool Model::helps(const Model& text_model) const {
  const auto* text = dynamic_cast<const Predictor*>(text_model.loaded_.get());
  const auto* url = dynamic_cast<const Predictor*>(loaded_.get());
  return text != nullptr && url != nullptr && UrlHelp::is_possible(*text, *url);
}

const ModelInfo& Model::info() const { return *loaded_->info(); }

std::string_view version() { return release_version(); }

}  // namespace webkind
