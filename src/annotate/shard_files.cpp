#include "annotate/shard_files.h"

#include <fmt/format.h>

#include <array>

#include "annotate/output_folder.h"
#include "base/files.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/folder_walk.h"

namespace webkind {

namespace fs = std::filesystem;

namespace {

bool has_foreign_compression(const fs::path& path) {
  constexpr std::array suffixes{".7z",   ".br",  ".bz2",    ".deflate", ".lz", ".lz4",
                                ".lzma", ".lzo", ".snappy", ".xz",      ".z",  ".zip"};
  return shard_type_of(path.stem()) && is_among(to_lower(path.extension().string()), suffixes);
}

/// A link without an extension may lead to a folder on a disk that is not mounted.
bool is_meant_as_shard(const fs::path& path) {
  std::error_code ignored;
  return shard_type_of(path) || has_foreign_compression(path) ||
         (!path.has_extension() && is_symlink(path, ignored) && !exists(path, ignored));
}

void add_shards_in(const fs::path& folder, const fs::path& output, std::vector<fs::path>& shards,
                   std::vector<std::string>& left_out) {
  FolderWalk walk(FolderWalk::Links::followed);
  walk.enter(folder);
  while (const auto path = walk.next()) {
    // The output folder may lie within this one, and a run that resumes must not read its shards.
    std::error_code ignored;
    if (equivalent(path->parent_path(), output, ignored) &&
        exists(OutputFolder::note_of(*path), ignored))
      continue;
    // Spark and its like keep notes beside the shards, as "_SUCCESS" and "_metadata.json".
    const bool may_be_note = path->filename().string().starts_with('_');
    if (is_meant_as_shard(*path) && !(may_be_note && path->extension() == ".json")) {
      shards.push_back(*path);
    } else if (!may_be_note || path->has_extension()) {
      left_out.push_back(*path);
    }
  }
}

std::string list_of_left_out(std::vector<std::string> names) {
  constexpr std::size_t named = 10;
  const std::size_t count = names.size();
  names.resize(std::min(count, named));
  return "left out, as no shard by its name: " + join(names, ", ") +
         (count > named ? fmt::format(" and {} more", count - named) : "");
}

}  // namespace

std::optional<ShardType> shard_type_of(const fs::path& path) {
  const std::string extension = content_extension(path);
  if (extension == ".jsonl" || extension == ".json" || extension == ".ndjson")
    return ShardType::json_lines;
  if (extension == ".parquet") return ShardType::parquet;
  return has_archive_extension(path) ? std::optional(ShardType::archive) : std::nullopt;
}

std::vector<fs::path> shards_among(const std::vector<fs::path>& inputs, const fs::path& output,
                                   const std::function<void(const std::string&)>& warn) {
  std::vector<fs::path> shards;
  std::vector<std::string> left_out;
  for (const fs::path& input : inputs) {
    const std::size_t before = shards.size();
    if (std::error_code code; !exists(symlink_status(input, code))) fail_in(input, code.message());
    if (is_folder(input)) {
      add_shards_in(input, output, shards, left_out);
    } else if (is_meant_as_shard(input)) {
      shards.push_back(input);
    }
    if (shards.size() == before)
      fail_in(input, "expected JSON Lines, Parquet, WARC or WET, by its extension");
  }
  if (warn && !left_out.empty()) warn(list_of_left_out(std::move(left_out)));
  return shards;
}

ShardType require_shard(const fs::path& path) {
  std::error_code code;
  if (!exists(status(path, code))) fail_in(path, code.message());
  const auto type = shard_type_of(path);
  if (!type) fail_in(path, "only gzip and zstd can be read; unpack it first");
  // Without this, what a failed download leaves would pass for a shard without rows.
  if (has_compression_suffix(path) && is_regular_file(path) && file_size(path) == 0)
    fail_in(path, "the compressed data is cut off");
  return *type;
}

std::string output_name_of(const fs::path& input, std::optional<ShardFormat> format) {
  const auto type = shard_type_of(input);
  const bool wants_parquet = format ? format == ShardFormat::parquet : type == ShardType::parquet;
  if (type == (wants_parquet ? ShardType::parquet : ShardType::json_lines)) return input.filename();
  fs::path stem = input.filename();
  while (shard_type_of(stem)) stem = stem.stem();
  if (wants_parquet) return stem.string() + ".parquet";
  return stem.string() + (type == ShardType::archive ? ".jsonl.zst" : ".jsonl");
}

}  // namespace webkind
