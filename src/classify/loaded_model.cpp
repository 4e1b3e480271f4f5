#include "classify/loaded_model.h"

#include "base/files.h"
#include "base/strings.h"
#include "model/model_file.h"
#include "model/word_vectors.h"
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

LoadedModel model_of(Archive archive) {
  auto info = std::make_shared<const ModelInfo>(read_info(archive));
  if (info->architecture == Captioner::architecture)
    return {.info = std::move(info), .captioner = std::make_shared<const Captioner>(archive)};
  if (info->architecture == Weigher::architecture)
    return {.info = std::move(info), .weigher = std::make_shared<const Weigher>(archive.tensors)};
  restore_shared_vectors(archive);
  const auto scorer = std::make_shared<const Scorer>(archive);
  return {.info = scorer->info(), .scorer = scorer};
}

LoadedModel load_model(const std::string& name_or_path) {
  const auto path = locate(name_or_path);
  Archive archive = read_model_file(path);
  try {
    return model_of(std::move(archive));
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

}  // namespace webkind
