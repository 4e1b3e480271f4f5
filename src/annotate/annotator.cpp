#include "annotate/annotator.h"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "annotate/row_task.h"
#include "annotate/settings.h"
#include "annotate/shard_files.h"
#include "annotate/shard_sink.h"
#include "annotate/shard_source.h"
#include "base/option_names.h"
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

/// Throws Error where two inputs would give one shard, or a shard would replace an input.
void require_distinct_names(const std::vector<fs::path>& inputs, const AnnotateOptions& options) {
  std::error_code ignored;
  const auto resolved = [&](const fs::path& path) {
    return weakly_canonical(absolute(path), ignored);
  };
  std::map<std::string, const fs::path*> by_name;
  std::set<fs::path> sources;
  for (const fs::path& input : inputs) sources.insert(resolved(input));
  for (const fs::path& input : inputs) {
    const std::string name = output_name_of(input, options.format);
    if (const auto [first, is_new] = by_name.emplace(name, &input); !is_new)
      throw UsageError(fmt::format("{} and {} would both give the shard {}",
                                   first->second->string(), input.string(), name));
    if (sources.contains(resolved(options.output / name)))
      throw UsageError((options.output / name).string() +
                       with_options(" is an input; choose another `output`"));
  }
}

/// Gives this run's share of the inputs, less those that are done, whose counts go into `summary`.
std::deque<fs::path> unfinished_among(const std::vector<fs::path>& inputs,
                                      const AnnotateOptions& options, const OutputFolder& folder,
                                      AnnotationSummary& summary) {
  std::deque<fs::path> unfinished;
  for (std::size_t i = options.shard; i < inputs.size(); i += options.shard_count) {
    std::error_code ignored;
    const auto counts = exists(inputs[i], ignored)
                            ? folder.finished(output_name_of(inputs[i], options.format), inputs[i])
                            : std::nullopt;
    if (counts) {
      add_up(summary, *counts);
    } else {
      unfinished.push_back(inputs[i]);
    }
  }
  return unfinished;
}

}  // namespace

AnnotationSummary run_annotation(const std::vector<fs::path>& inputs,
                                 const AnnotateOptions& options, LoadedModels models,
                                 ClassifierOptions reading) {
  require_valid(options);
  const std::vector<fs::path> shards = shards_among(inputs, options.output, reading.on_warning);
  require_distinct_names(shards, options);
  if (models.empty()) models = load_models(default_model_names(Kind::text, Purpose::corpus));
  reading.images = ImageUse::never;
  const Pipeline pipeline(make_row_task(models, reading));
  const Rule filter =
      rule_to_keep({.only = options.only, .min_score = options.min_score, .where = options.where},
                   pipeline.task().rule_names());
  const OutputFolder folder(options.output, settings_of(models, reading, options));

  AnnotationSummary summary;
  ShardSource source(unfinished_among(shards, options, folder, summary), options, folder,
                     pipeline.task());
  ShardSink sink(options, filter, folder, summary);
  pipeline.run(source, nullptr, sink);
  return summary;
}

}  // namespace webkind
