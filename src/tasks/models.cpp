#include "tasks/models.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <ranges>

#include "base/files.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include "combine/weigher.h"
#include "model/catalogue.h"
#include "model/kind_traits.h"
#include "model/known_sites.h"
#include "model/model_file.h"
#include "model/word_vectors.h"
#include "predict/captioner.h"
#include "predict/fasttext_predictor.h"
#include "predict/trained_predictor.h"
#include "predict/url_student.h"
#include "webkind/error.h"

namespace webkind {
namespace {

std::filesystem::path locate(const std::string& name_or_path) {
  if (name_or_path.find_first_of("/.") != std::string::npos) return name_or_path;
  std::error_code ignored;
  if (exists(shipped_path(name_or_path), ignored)) return shipped_path(name_or_path);
  if (std::filesystem::exists(name_or_path, ignored)) return name_or_path;
  const std::vector<std::string> names = shipped_names();
  if (is_shipped_name(name_or_path)) return shipped_path(name_or_path);
  throw UsageError("no model or file is named '" + name_or_path + "' (the shipped models are " +
                   join(names, ", ") + ")" + did_you_mean(name_or_path, names));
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
  if (role_of(info) != ModelRole::site_categories) return;
  info.is_multi_label = true;
  // Its file has the threshold of names alone, while its answers also come from tables and pages.
  info.sure_threshold = 0.9F;
  const auto known = KnownSites::shipped();
  for (const SiteTable& table : known->tables() | std::views::reverse)
    info.card += '\n' + table.card();
}

std::shared_ptr<const LoadedModel> load_classifier(Archive& archive, bool is_shipped) {
  restore_shared_vectors(archive);
  Description description = Description::read(archive);
  if (is_shipped) {
    mark_as_shipped(description.info);
    // A user's file keeps the answers that it had, but a shipped one may be read in a better way.
    description.preprocessing.sampled = traits_of(description.info.kind).is_prose;
  }
  return std::make_shared<const TrainedPredictor>(archive, description);
}

std::shared_ptr<const LoadedModel> load_student(Archive& archive, bool is_shipped) {
  ModelInfo info = read_classifier_info(archive);
  if (is_shipped) mark_as_shipped(info);
  return std::make_shared<const UrlStudent>(archive, std::move(info));
}

template <class Loaded>
std::shared_ptr<const LoadedModel> load_as(Archive& archive, bool /*is_shipped*/) {
  return std::make_shared<const Loaded>(archive);
}

struct ModelLoader {
  std::string_view architecture;
  std::shared_ptr<const LoadedModel> (*load)(Archive& archive, bool is_shipped);
};

/// A file of any other architecture is a classifier, whose description names its parts.
constexpr std::array model_loaders{ModelLoader{Captioner::architecture, load_as<Captioner>},
                                   ModelLoader{Weigher::architecture, load_as<Weigher>},
                                   ModelLoader{UrlStudent::architecture, load_student}};

std::shared_ptr<const LoadedModel> load_fasttext(const std::filesystem::path& path) {
  const auto file = std::make_shared<const LoadedFile>(path);
  try {
    return FastTextPredictor::of(path.stem(), file->bytes(), file);
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

}  // namespace

std::shared_ptr<const LoadedModel> model_of(Archive archive, bool is_shipped) {
  const auto* loader =
      std::ranges::find(model_loaders, read_info(archive).architecture, &ModelLoader::architecture);
  if (loader == model_loaders.end()) return load_classifier(archive, is_shipped);
  return loader->load(archive, is_shipped);
}

std::shared_ptr<const LoadedModel> load_helper(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::pair<std::filesystem::path, FileStamp>, std::weak_ptr<const LoadedModel>>
      all;
  const std::filesystem::path path = shipped_path(name);
  const std::scoped_lock lock(mutex);
  auto& known = all[{path, FileStamp::of(path)}];
  auto model = known.lock();
  if (!model) known = model = load_model(path);
  return model;
}

LoadedModels load_models(const std::vector<std::string>& names_or_paths) {
  LoadedModels models;
  for (const std::string& name : names_or_paths) models.push_back(load_model(name));
  return models;
}

std::shared_ptr<const LoadedModel> load_model(const std::string& name_or_path) {
  const auto path = locate(name_or_path);
  if (is_fasttext_file(path)) return load_fasttext(path);
  Archive archive = read_model_file(path);
  try {
    const bool is_shipped = is_shipped_model(path, archive);
    return model_of(std::move(archive), is_shipped);
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

}  // namespace webkind
