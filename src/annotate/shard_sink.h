#pragma once

#include <chrono>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "annotate/shard.h"
#include "annotate/shard_rows.h"
#include "rules/rule_parser.h"
#include "tasks/task.h"

namespace webkind {

/// Writes the batches of a ShardSource into their shards, and publishes each shard that is whole.
/// Different shards may be delivered to at once.
class ShardSink final : public Sink {
 public:
  /// The arguments must outlive the sink, which adds to `summary`. There is no folder where the
  /// rows go to standard output.
  ShardSink(const AnnotateOptions& options, std::span<const Clause> filter,
            const OutputFolder* folder, AnnotationSummary& summary)
      : options_(&options), filter_(filter), folder_(folder), summary_(&summary) {}

  Delivery prepare(const Batch& batch) override;

 private:
  /// Gives up the shard where `cause` is not empty. Returns whether the shard is still wanted.
  bool survives(Shard& shard, const std::string& cause);
  void publish(Shard& shard);

  const AnnotateOptions* options_;
  std::span<const Clause> filter_;
  const OutputFolder* folder_;
  /// It guards all that follows.
  std::mutex mutex_;
  AnnotationSummary* summary_;
  /// Has the index of the shard for each of the summary's failures.
  std::vector<std::size_t> failed_;
  std::size_t documents_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace webkind
