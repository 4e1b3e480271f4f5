#include "model/catalogue.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/files.h"
#include "base/strings.h"
#include "model/model_file.h"
#include "webkind/error.h"

namespace webkind {
namespace {

struct ShippedFile {
  const char* name;
  ModelRole role;
  /// The model runs by default on items of these kinds, for this purpose.
  std::vector<Kind> default_for;
  Purpose purpose = Purpose::general;
  /// For a URL model, the model that gives the same labels to a site's pages.
  std::string_view page_model;
};

/// The order of the rows is that of the predictions in a record.
const std::vector<ShippedFile>& catalogue() {
  using enum Kind;
  using enum ModelRole;
  static const std::vector<ShippedFile> files{
      {"text-topics", general, {text, page}},
      {"text-news", general},
      {url_topics_name, page_helper, {url, page}},
      {url_kids_name, general, {url}, Purpose::general, "kids-pages"},
      {site_categories_name, site_categories, {url}, Purpose::general, "site-pages"},
      {"page-type", reads_address, {page}},
      {"web-topics", reads_address, {text, page}, Purpose::corpus},
      {"web-formats", reads_address, {text, page}, Purpose::corpus},
      {"foreign-formats", reads_address, {}, Purpose::corpus},
      {form_type_name, general, {form}},
      {"form-domain", general, {form}},
      {"field-role", general, {form, field}},
      {"captioner", general, {image}},
      {"image-news", general},
      // Corrects the table in the next row. It is a separate file because of its share-alike
      // licence.
      {"known-sites-sa", site_table},
      {"known-sites", site_table},
      {shipped_vectors_name, word_table},
      {shipped_folded_vectors_name, word_table},
      {shipped_topic_vectors_name, word_table},
      {shipped_glossary_name, word_table},
      {shipped_lexicon_name, word_table},
  };
  return files;
}

const ShippedFile* file_named(std::string_view name) {
  const auto file = std::ranges::find(catalogue(), name, &ShippedFile::name);
  return file == catalogue().end() ? nullptr : &*file;
}

ModelRole role_of_file(std::string_view name) {
  const ShippedFile* file = file_named(name);
  return file == nullptr ? ModelRole::general : file->role;
}

/// Gives null for a user's own model, even one that has the name of a shipped file.
const ShippedFile* shipped_file_of(const ModelInfo& model) {
  return model.is_shipped ? file_named(model.name) : nullptr;
}

constexpr const char* shipped_extension = ".safetensors";

std::filesystem::path shipped_folder() {
  if (auto chosen = path_in_environment("WEBKIND_MODELS"); !chosen.empty()) return chosen;
  return library_folder().parent_path() / "share/webkind/models";
}

}  // namespace

ModelRole role_of(const ModelInfo& model) {
  return model.is_shipped ? role_of_file(model.name) : ModelRole::general;
}

bool is_for_corpora(const ModelInfo& model) {
  const ShippedFile* file = shipped_file_of(model);
  return file != nullptr && file->purpose == Purpose::corpus;
}

std::string page_model_of(const ModelInfo& model) {
  const ShippedFile* file = shipped_file_of(model);
  return std::string(file != nullptr ? file->page_model : "");
}

std::vector<std::string> default_model_names(Kind kind, Purpose purpose, bool use_url) {
  const bool is_filter = purpose == Purpose::filter;
  std::vector<std::string> names;
  for (const ShippedFile& file : catalogue()) {
    if (!is_among(kind, file.default_for) ||
        file.purpose != (is_filter ? Purpose::general : purpose) ||
        (file.role == ModelRole::page_helper && kind == Kind::page && !use_url))
      continue;
    const bool goes_first = is_filter && file.role == ModelRole::site_categories;
    names.emplace(goes_first ? names.begin() : names.end(), file.name);
  }
  return names;
}

std::vector<std::string> site_table_names() {
  std::vector<std::string> names;
  for (const ShippedFile& file : catalogue()) {
    if (file.role == ModelRole::site_table) names.emplace_back(file.name);
  }
  return names;
}

std::vector<std::string> shipped_names() {
  if (std::error_code ignored; !is_directory(shipped_folder(), ignored))
    throw Error("the shipped models are not in " + shipped_folder().string() +
                "; WEBKIND_MODELS can name their folder");
  std::vector<std::string> names;
  for (const auto& path : list_folder(shipped_folder())) {
    const ModelRole role = role_of_file(path.stem().native());
    if (path.extension() == shipped_extension && role != ModelRole::site_table &&
        role != ModelRole::word_table)
      names.push_back(path.stem().string());
  }
  return names;
}

bool is_shipped_name(std::string_view name) { return file_named(name) != nullptr; }

std::filesystem::path shipped_path(const std::string& name) {
  return shipped_folder() / (name + shipped_extension);
}

const Archive& shipped_table(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::pair<std::filesystem::path, FileStamp>, Archive> tables;
  const std::filesystem::path path = shipped_path(std::string(name));
  const std::pair key(path, FileStamp::of(path));
  const std::scoped_lock lock(mutex);
  if (!tables.contains(key)) tables.emplace(key, read_model_file(path));
  return tables.at(key);
}

}  // namespace webkind
