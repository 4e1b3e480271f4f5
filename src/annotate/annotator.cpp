#include "annotate/annotator.h"

#include <algorithm>
#include <memory>
#include <set>

#include "annotate/counts.h"
#include "annotate/row_task.h"
#include "annotate/settings.h"
#include "annotate/shard_files.h"
#include "annotate/shard_sink.h"
#include "annotate/shard_source.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "model/catalogue.h"
#include "rules/short_forms.h"
#include "run/pipeline.h"
#include "tasks/models.h"
#include "webkind/error.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

void require_valid(const AnnotateOptions& options) {
  if (options.shard >= options.shard_count)
    throw UsageError(
        with_options("`shard` counts from 0, and must be less than the number of shards"));
  for (const auto& [role, name] : options.columns) {
    if (role != "text" && role != "html" && role != "url")
      throw UsageError("unknown role '" + role + "'; the roles are text, html and url");
  }
}

void require_valid_streams(const std::vector<fs::path>& inputs, const AnnotateOptions& options) {
  if (!is_standard_stream(options.output)) {
    if (std::ranges::any_of(inputs, is_standard_stream))
      throw UsageError(with_options("standard input has no name for a shard; give `output` -"));
  } else if (options.mirror || options.format == ShardFormat::parquet) {
    throw UsageError(with_options("`mirror` and `format` parquet need a folder as `output`"));
  }
}

/// A mirror starts at the folder that holds all inputs, so other inputs may move it. An input would
/// then get a second shard, under a longer or a shorter end of its path.
void require_unmoved_mirror(const PlannedShard& shard, const std::set<fs::path>& planned,
                            const OutputFolder& folder) {
  fs::path name = shard.name.filename();
  for (fs::path above = absolute(shard.input).lexically_normal().parent_path();;
       above = above.parent_path()) {
    if (!planned.contains(name) && folder.has_shard_of(name, shard.input))
      fail_in(shard.input,
              "it has the shard " + name.string() + " already, and would get " +
                  shard.name.string() +
                  with_options(" too, since `mirror` starts at the folder that holds all inputs; "
                               "give the same folder each time, or choose another `output`"));
    if (!above.has_relative_path()) return;
    name = above.filename() / name;
  }
}

std::vector<Clause> filter_of(const AnnotateOptions& options, const Task& task) try {
  return clauses_to_keep(
      {.only = options.only, .min_score = options.min_score, .where = options.where},
      task.rule_names());
} catch (const UsageError& error) {
  if (!contains(error.what(), "unknown label")) throw;
  throw UsageError(std::string(error.what()) +
                   ". A rule sees neither a row's own fields nor the predictions of an earlier "
                   "pass, so give each model that it names");
}

/// Gives this run's share of the shards, less those that are done, whose counts go into `summary`.
std::vector<PlannedShard> unfinished_among(const std::vector<PlannedShard>& shards,
                                           const AnnotateOptions& options,
                                           const OutputFolder* folder, AnnotationSummary& summary) {
  std::set<fs::path> planned;
  for (const PlannedShard& shard : shards) planned.insert(shard.name);
  std::vector<PlannedShard> unfinished;
  for (std::size_t i = options.shard; i < shards.size(); i += options.shard_count) {
    const auto& [input, name] = shards[i];
    std::error_code ignored;
    const auto counts =
        folder != nullptr && exists(input, ignored) ? folder->finished(name, input) : std::nullopt;
    if (counts) {
      add_up(summary, *counts);
    } else {
      if (options.mirror && folder != nullptr) require_unmoved_mirror(shards[i], planned, *folder);
      unfinished.push_back(shards[i]);
    }
  }
  return unfinished;
}

/// A compressed stream is read or written by one thread at a time, which keeps about four busy.
std::size_t shards_at_once(std::size_t threads, std::size_t shards) {
  constexpr std::size_t most = 32;
  return std::max<std::size_t>(1, std::min({thread_count(threads) / 4, shards, most}));
}

}  // namespace

AnnotationSummary run_annotation(const std::vector<fs::path>& inputs,
                                 const AnnotateOptions& options, LoadedModels models,
                                 ClassifierOptions reading) {
  require_valid(options);
  require_valid_streams(inputs, options);
  const std::vector<PlannedShard> shards = plan_shards(inputs, options, reading.on_warning);
  if (models.empty()) models = load_models(default_model_names(Kind::text, Purpose::corpus));
  reading.images = ImageUse::never;
  const Pipeline pipeline(make_row_task(models, reading));
  const std::vector<Clause> filter = filter_of(options, pipeline.task());
  std::unique_ptr<const OutputFolder> folder;
  if (!is_standard_stream(options.output))
    folder = std::make_unique<OutputFolder>(options.output, settings_of(models, reading, options));

  AnnotationSummary summary;
  ShardQueue queue(unfinished_among(shards, options, folder.get(), summary));
  std::vector<std::unique_ptr<BatchSource>> sources(
      folder ? shards_at_once(reading.threads, queue.size()) : 1);
  for (auto& source : sources)
    source = std::make_unique<ShardSource>(queue, options, folder.get(), pipeline.task());
  ShardSink sink(options, filter, folder.get(), summary);
  pipeline.run_side_by_side(sources, sink);
  return summary;
}

}  // namespace webkind
