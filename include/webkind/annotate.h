#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "webkind/export.h"
#include "webkind/model.h"
#include "webkind/options.h"

namespace webkind {

enum class ShardFormat : std::uint8_t { jsonl, parquet };

struct AnnotationProgress {
  std::size_t documents = 0;
  /// Fraction of the input's bytes that has been processed.
  double fraction = 0;
  double seconds = 0;
};

struct AnnotateOptions {
  /// Folder that receives one shard for each input, or "-" for JSON Lines on standard output.
  std::filesystem::path output;
  /// By default a shard keeps its format, and an archive gives JSON Lines in zstd.
  std::optional<ShardFormat> format;
  /// Of every `shard_count` inputs, only the one at `shard` is taken. `shard` counts from 0.
  std::size_t shard = 0;
  std::size_t shard_count = 1;
  /// Gives a role ("text", "html", "url") to a field of another name, such as "metadata.url".
  std::map<std::string, std::string> columns;
  /// Row filters, with the same meaning as the fields of these names in OutputOptions.
  std::vector<std::string> only;
  std::optional<float> min_score;
  std::string where;
  std::function<void(const AnnotationProgress&)> on_progress;
  /// Says whether the shards lie in folders as their inputs do, below the one that holds them all.
  bool mirror = false;
};

struct Tally {
  std::size_t documents = 0;
  std::size_t words = 0;
};

/// Totals over all shards, including those that an earlier run finished.
struct AnnotationSummary {
  std::size_t shards_written = 0;
  std::size_t shards_found_done = 0;
  /// One message for each input that produced no shard.
  std::vector<std::string> failures;
  /// Tallies by model name, then by label. Rows that a filter left out are included.
  std::map<std::string, std::map<std::string, Tally>> labels;
  Tally all;
  std::size_t errors = 0;
  /// The number of rows that a filter left out.
  std::size_t left_out = 0;
  /// Tallies by language, with the same rows as `labels`.
  std::map<std::string, Tally> languages;
  /// Each condition of the filters in its order, with the rows that it was the first to leave out.
  std::vector<std::pair<std::string, Tally>> dropped;
  /// Like `labels` and `languages`, of the rows that were kept. Both are empty without a filter.
  std::map<std::string, std::map<std::string, Tally>> kept_labels;
  std::map<std::string, Tally> kept_languages;
  /// Tallies by `reason`, of the rows that are not ok.
  std::map<std::string, Tally> reasons;
  /// Number of responses in archives that gave no row, because they are no HTML.
  std::size_t skipped_responses = 0;
};

/// Lists the shards that files and folders stand for, in the order in which `shard` counts them.
WEBKIND_API std::vector<std::filesystem::path> find_shards(
    const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

/// Writes each shard of JSON Lines, Parquet, WARC or WET again, with a record on each row. A shard
/// appears whole or not at all, and one that is there already is not made again. Throws Error where
/// the folder holds the results of other models or options, or where it cannot be written. The
/// input "-" is JSON Lines on standard input.
WEBKIND_API AnnotationSummary annotate(const std::vector<std::filesystem::path>& inputs,
                                       const AnnotateOptions& options,
                                       const std::vector<Model>& models = {},
                                       const ClassifierOptions& reading = {});

}  // namespace webkind
