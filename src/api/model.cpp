#include "webkind/model.h"

#include "base/files.h"
#include "base/strings.h"
#include "classify/scorer.h"
#include "model/model_file.h"
#include "model/word_vectors.h"
#include "webkind/webkind.h"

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

Model Model::load(const std::string& name_or_path) {
  const auto path = locate(name_or_path);
  Archive archive = read_model_file(path);
  try {
    restore_shared_vectors(archive);
    return Model(std::make_shared<const Scorer>(archive));
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

std::vector<std::string> Model::shipped() { return shipped_names(); }

const ModelInfo& Model::info() const { return *scorer_->info(); }

std::string_view version() { return WEBKIND_VERSION; }

}  // namespace webkind
