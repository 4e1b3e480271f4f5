#include "tasks/models.h"

#include <ranges>

#include "base/files.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include "combine/weigher.h"
#include "model/known_sites.h"
#include "model/model_file.h"
#include "model/site_labels.h"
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
  throw UsageError("no model or file is named '" + name_or_path + "' (the shipped models are " +
                   join(shipped_names(), ", ") + ")" + did_you_mean(name_or_path, shipped_names()));
}

/// Goes by the file and not by the model's name, which a user's own model may have too.
bool is_shipped_model(const std::filesystem::path& path, const Archive& archive) {
  const std::string& name = archive.entry("name");
  if (contains(name, "/") || FileStamp::of(shipped_path(name)) == FileStamp()) return false;
  std::error_code ignored;
  return equivalent(path, shipped_path(name), ignored) ||
         read_model_file(shipped_path(name)).entry("checksum") == archive.entry("checksum");
}

void mark_as_shipped(ModelInfo& info) {
  info.is_shipped = true;
  info.is_newer = is_among(info.name, std::array{site_categories_name, "page-type", "web-topics",
                                                 "web-formats", "field-role"});
  if (info.name != site_categories_name) return;
  info.is_multi_label = true;
  const auto known = KnownSites::shipped();
  for (const SiteTable& table : known->tables() | std::views::reverse)
    info.card += '\n' + table.card();
}

}  // namespace

std::shared_ptr<const LoadedModel> model_of(Archive archive, bool is_shipped) {
  const std::string architecture = read_info(archive).architecture;
  if (architecture == Captioner::architecture) return std::make_shared<const Captioner>(archive);
  if (architecture == Weigher::architecture) return std::make_shared<const Weigher>(archive);
  restore_shared_vectors(archive);
  Description description = Description::read(archive);
  if (is_shipped) mark_as_shipped(description.info);
  return std::make_shared<const TrainedPredictor>(archive, description);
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
    const bool is_shipped = is_shipped_model(path, archive);
    return model_of(std::move(archive), is_shipped);
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

}  // namespace webkind
