#include "tasks/models.h"

#include "base/files.h"
#include "base/strings.h"
#include "combine/weigher.h"
#include "model/model_file.h"
#include "model/word_vectors.h"
#include "predict/captioner.h"
#include "predict/trained_predictor.h"
#include "webkind/error.h"

namespace webkind {
namespace {

std::filesystem::path locate(const std::string& name_or_path) {
  if (name_or_path.find_first_of("/.") != std::string::npos) return name_or_path;
  std::error_code ignored;
  if (exists(shipped_path(name_or_path), ignored)) return shipped_path(name_or_path);
  if (std::filesystem::exists(name_or_path, ignored)) return name_or_path;
  throw UsageError("no model or file is named '" + name_or_path + "'; the shipped models are " +
                   join(shipped_names(), ", "));
}

}  // namespace

std::shared_ptr<const LoadedModel> model_of(Archive archive) {
  const std::string architecture = read_info(archive).architecture;
  if (architecture == Captioner::architecture) return std::make_shared<const Captioner>(archive);
  if (architecture == Weigher::architecture) return std::make_shared<const Weigher>(archive);
  restore_shared_vectors(archive);
  return std::make_shared<const TrainedPredictor>(archive);
}

LoadedModels load_models(const std::vector<std::string>& names_or_paths) {
  LoadedModels models;
  for (const std::string& name : names_or_paths) models.push_back(load_model(name));
  return models;
}

std::shared_ptr<const LoadedModel> load_model(const std::string& name_or_path) {
  const auto path = locate(name_or_path);
  Archive archive = read_model_file(path);
  try {
    return model_of(std::move(archive));
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

}  // namespace webkind
