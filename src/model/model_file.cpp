#include "model/model_file.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <charconv>
#include <mutex>

#include "base/draft_file.h"
#include "base/files.h"
#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::string_view extension = ".safetensors";
constexpr std::string_view checksum_opening = R"("checksum":")";
constexpr std::size_t checksum_digits = 16;

std::size_t checksum_place(std::string_view bytes) {
  const std::size_t opening = bytes.find(checksum_opening);
  if (opening == std::string_view::npos ||
      bytes.size() - opening < checksum_opening.size() + checksum_digits) {
    throw Error("the file is damaged: it has no checksum");
  }
  return opening + checksum_opening.size();
}

/// The checksum covers every byte but its own digits. It is XXH3 of what follows them, seeded by
/// XXH3 of what precedes them.
std::string checksum_of(std::string_view bytes) {
  const std::size_t place = checksum_place(bytes);
  const std::string_view rest = bytes.substr(place + checksum_digits);
  return fmt::format(
      "{:016x}", XXH3_64bits_withSeed(rest.data(), rest.size(), XXH3_64bits(bytes.data(), place)));
}

void check_version(const std::map<std::string, std::string>& metadata) {
  const auto entry = metadata.find("format_version");
  if (entry == metadata.end()) throw Error("not a webkind model: it has no format version");
  const std::string& text = entry->second;
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  if (version < 1) throw Error("the file is damaged: its format version is no number");
  if (version > model_format_version) {
    throw Error(
        fmt::format("the model has format version {}, and this webkind reads up to version "
                    "{}; upgrade webkind",
                    version, model_format_version));
  }
}

std::filesystem::path shipped_folder() {
  if (auto chosen = path_in_environment("WEBKIND_MODELS"); !chosen.empty()) return chosen;
  return library_folder().parent_path() / "share/webkind/models";
}

}  // namespace

Archive read_model_file(const std::filesystem::path& path) {
  const auto file = std::make_shared<const LoadedFile>(path);
  try {
    check_version(parse_safetensors_metadata(file->bytes()));
    Archive archive = parse_safetensors(file->bytes(), file);
    if (checksum_of(file->bytes()) != archive.entry("checksum")) {
      throw Error("the file is damaged: its checksum does not match");
    }
    return archive;
  } catch (const Error& error) {
    fail_in(path, error.what());
  }
}

void write_model_file(const std::filesystem::path& path, Archive archive) {
  archive.metadata.try_emplace("format_version", "1");
  archive.metadata["checksum"] = std::string(checksum_digits, '0');
  std::string bytes = serialize_safetensors(archive);
  bytes.replace(checksum_place(bytes), checksum_digits, checksum_of(bytes));
  write_atomically(path, bytes);
}

std::filesystem::path shipped_path(const std::string& name) {
  return shipped_folder() / (name + std::string(extension));
}

const Archive& shipped_table(const char* name) {
  static std::mutex mutex;
  static std::map<std::pair<std::filesystem::path, FileStamp>, Archive> tables;
  const std::pair key(shipped_path(name), FileStamp::of(shipped_path(name)));
  const std::scoped_lock lock(mutex);
  if (!tables.contains(key)) tables.emplace(key, read_model_file(key.first));
  return tables.at(key);
}

std::vector<std::string> shipped_names() {
  if (std::error_code ignored; !is_directory(shipped_folder(), ignored))
    throw Error("the shipped models are not in " + shipped_folder().string() +
                "; WEBKIND_MODELS can name their folder");
  std::vector<std::string> names;
  for (const auto& path : list_folder(shipped_folder())) {
    if (path.extension() == extension && path.stem() != shipped_vectors_name &&
        path.stem() != shipped_lexicon_name && path.stem() != shipped_topic_vectors_name &&
        path.stem() != shipped_glossary_name && !is_among(path.stem(), shipped_site_table_names)) {
      names.push_back(path.stem().string());
    }
  }
  return names;
}

}  // namespace webkind
