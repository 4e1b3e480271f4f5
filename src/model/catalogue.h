#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/safetensors.h"
#include "webkind/model.h"

namespace webkind {

/// The shipped files that the code asks for by name.
inline constexpr const char* site_categories_name = "site-categories";
inline constexpr const char* url_topics_name = "url-topics";
inline constexpr const char* url_kids_name = "url-kids";
inline constexpr const char* form_type_name = "form-type";
inline constexpr const char* shipped_vectors_name = "vectors";
inline constexpr const char* shipped_folded_vectors_name = "folded-vectors";
inline constexpr const char* shipped_topic_vectors_name = "topic-vectors";
inline constexpr const char* shipped_glossary_name = "glossary";
inline constexpr const char* shipped_lexicon_name = "lexicon";

/// What a shipped file is for.
enum class ModelRole : std::uint8_t {
  /// An ordinary model. Every model of a user's own has this role.
  general,
  /// A URL model that, on a page, weighs in on the text model's topics.
  page_helper,
  /// A text model that was trained and calibrated with addresses, so no URL model helps it.
  reads_address,
  /// The URL model with the labels of the known sites. Filters go by it first. Its categories are
  /// not topics, though some have the same names.
  site_categories,
  /// A table of known sites.
  site_table,
  /// Word vectors, or another table that models and training start from.
  word_table
};

ModelRole role_of(const ModelInfo& model);
/// Says whether it is a shipped model that learnt from the main texts of a corpus.
bool is_for_corpora(const ModelInfo& model);

/// Names the shipped model that gives a URL model's labels to a site's pages, if there is one.
std::string page_model_of(const ModelInfo& model);

/// Names the models that run unless the user names others, in the order of their predictions.
/// Without `use_url`, those that only read a page's address are left out.
std::vector<std::string> default_model_names(Kind kind, Purpose purpose = Purpose::general,
                                             bool use_url = true);

/// Names the tables of known sites. Where two have the same entry, the first is right.
std::vector<std::string> site_table_names();

/// Names the models in the folder of shipped files, which leaves out the tables.
std::vector<std::string> shipped_names();

/// Says whether a file of this name is shipped, whether or not it is installed.
bool is_shipped_name(std::string_view name);

/// Gives the path of the shipped file with this name, whether or not it is installed.
std::filesystem::path shipped_path(const std::string& name);

/// Gives a shipped table. It stays in memory, and is read again only where the file has changed.
const Archive& shipped_table(std::string_view name);

}  // namespace webkind
