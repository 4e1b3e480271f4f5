#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <array>

#include "model/safetensors.h"

namespace webkind {

/// Raise it with any change that an earlier release would misread, and keep reading the old ones.
inline constexpr int model_format_version = 3;

/// Reads a model file and checks its version and checksum. Throws Error naming file and cause.
Archive read_model_file(const std::filesystem::path& path);

/// Adds the checksum and, where it has none, the earliest version, and writes atomically.
void write_model_file(const std::filesystem::path& path, Archive archive);

/// Where the shipped file of this name is, or would be.
std::filesystem::path shipped_path(const std::string& name);

/// Gives a shipped file that is no classifier. It stays in memory, and is read again only where the
/// file has changed.
const Archive& shipped_table(const char* name);

/// The names of the shipped classifiers.
std::vector<std::string> shipped_names();

/// The shipped files that training starts from. They are no classifiers.
inline constexpr const char* shipped_vectors_name = "vectors";
inline constexpr const char* shipped_topic_vectors_name = "topic-vectors";
inline constexpr const char* shipped_glossary_name = "glossary";
inline constexpr const char* shipped_lexicon_name = "lexicon";

/// The tables of known sites. The first corrects the second, and has a share-alike licence.
inline constexpr std::array shipped_site_table_names{"known-sites-sa", "known-sites"};

}  // namespace webkind
