#include "model/model_file.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <charconv>

#include "base/draft_file.h"
#include "base/files.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::string_view checksum_opening = R"("checksum":")";
constexpr std::size_t checksum_digits = 16;

std::size_t checksum_offset(std::string_view bytes) {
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
  const std::size_t offset = checksum_offset(bytes);
  const std::string_view rest = bytes.substr(offset + checksum_digits);
  return fmt::format(
      "{:016x}", XXH3_64bits_withSeed(rest.data(), rest.size(), XXH3_64bits(bytes.data(), offset)));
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
  bytes.replace(checksum_offset(bytes), checksum_digits, checksum_of(bytes));
  write_atomically(path, bytes);
}

}  // namespace webkind
