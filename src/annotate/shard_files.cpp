#include "annotate/shard_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "annotate/output_folder.h"
#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/folder_walk.h"
#include "webkind/error.h"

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

fs::path resolved_path(const fs::path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute(path, ignored), ignored);
}

bool is_shard_of(const fs::path& output, const fs::path& path) {
  if (output.empty() || is_standard_stream(output)) return false;
  const fs::path name = (resolved_path(path.parent_path()) / path.filename())
                            .lexically_relative(resolved_path(output));
  std::error_code ignored;
  return !name.empty() && *name.begin() != ".." &&
         exists(OutputFolder::note_of(output, name), ignored);
}

void add_shards_in(const fs::path& folder, const fs::path& output, std::vector<fs::path>& shards,
                   std::vector<std::string>& left_out) {
  FolderWalk walk(FolderWalk::Links::followed);
  walk.enter(folder);
  while (const auto path = walk.next()) {
    // The output folder may lie within this one, and a run that resumes must not read its shards.
    if (is_shard_of(output, *path)) continue;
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
  return "left out, since they are not named like shards: " + join(names, ", ") +
         (count > named ? fmt::format(" and {} more", count - named) : "");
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

/// Links stay, so that the folders are those that the user sees.
fs::path normal_path(const fs::path& path) { return absolute(path).lexically_normal(); }

/// Gives the deepest folder that is, or holds, each of the inputs.
fs::path common_folder_of(const std::vector<fs::path>& inputs) {
  fs::path common;
  for (const fs::path& input : inputs) {
    const fs::path folder = normal_path(is_folder(input) ? input / "" : input).parent_path();
    if (common.empty()) common = folder;
    while (std::ranges::mismatch(common, folder).in1 != common.end()) common = common.parent_path();
  }
  return common;
}

void require_distinct_names(const std::vector<PlannedShard>& shards,
                            const AnnotateOptions& options) {
  std::map<fs::path, fs::path> by_name;
  std::set<fs::path> sources;
  for (const PlannedShard& shard : shards) sources.insert(resolved_path(shard.input));
  for (const auto& [input, name] : shards) {
    if (const auto [first, is_new] = by_name.emplace(name, input); !is_new) {
      const bool are_apart = first->second.parent_path() != input.parent_path() && !options.mirror;
      throw UsageError(fmt::format("{} and {} would both give the shard {}", first->second.string(),
                                   input.string(), name.string()) +
                       (are_apart ? with_options("; keep their folders with `mirror`") : ""));
    }
    if (sources.contains(resolved_path(options.output / name)))
      throw UsageError((options.output / name).string() +
                       with_options(" is an input; choose another `output`"));
  }
}

/// A run that appends to its own input would never end.
void require_other_than_output(const std::vector<PlannedShard>& shards) {
  for (const PlannedShard& shard : shards) {
    const fs::path input = is_standard_stream(shard.input) ? "/dev/stdin" : shard.input;
    if (std::error_code ignored;
        is_regular_file(input, ignored) && equivalent(input, "/dev/stdout", ignored))
      throw UsageError("standard output goes into an input");
  }
}

}  // namespace

std::optional<ShardType> shard_type_of(const fs::path& path) {
  if (is_standard_stream(path)) return ShardType::json_lines;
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
    if (is_standard_stream(input)) {
      shards.push_back(input);
      continue;
    }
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
  if (!is_standard_stream(path) && !exists(status(path, code))) fail_in(path, code.message());
  const auto type = shard_type_of(path);
  if (!type) fail_in(path, "only gzip and zstd can be read; unpack it first");
  // Without this, what a failed download leaves would pass for a shard without rows.
  if (has_compression_suffix(path) && is_regular_file(path) && file_size(path) == 0)
    fail_in(path, "the compressed data is cut off");
  return *type;
}

std::vector<PlannedShard> plan_shards(const std::vector<fs::path>& inputs,
                                      const AnnotateOptions& options,
                                      const std::function<void(const std::string&)>& warn) {
  const fs::path root = options.mirror ? common_folder_of(inputs) : fs::path();
  std::vector<PlannedShard> shards;
  for (const fs::path& input : shards_among(inputs, options.output, warn)) {
    fs::path name = output_name_of(input, options.format);
    if (options.mirror) name = normal_path(input).lexically_relative(root).replace_filename(name);
    shards.push_back({input, name});
  }
  if (is_standard_stream(options.output)) {
    require_other_than_output(shards);
  } else {
    require_distinct_names(shards, options);
  }
  return shards;
}

}  // namespace webkind
