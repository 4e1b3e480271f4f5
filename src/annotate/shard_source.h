#pragma once

#include <memory>
#include <optional>

#include "annotate/shard.h"
#include "annotate/shard_queue.h"
#include "annotate/shard_reader.h"
#include "tasks/task.h"

namespace webkind {

/// Gives the batches of the inputs that it takes from a queue, one after the other. An input that
/// cannot be read costs only its own shard, while a draft that cannot be made ends the run.
class ShardSource final : public BatchSource {
 public:
  /// The arguments must outlive it. Without a folder, the rows go to standard output.
  ShardSource(ShardQueue& queue, const AnnotateOptions& options, const OutputFolder* folder,
              const Task& task)
      : queue_(&queue), options_(&options), folder_(folder), task_(&task) {}

  std::optional<Batch> next() override;

 private:
  void start_shard(std::size_t index);
  /// Notes the share of the input that has been read, and gives that of all inputs.
  double advance_to(double fraction);
  /// Returns false at the end of the input.
  bool read(Batch& batch, ShardRows& rows);

  ShardQueue* queue_;
  const AnnotateOptions* options_;
  const OutputFolder* folder_;
  const Task* task_;
  std::shared_ptr<Shard> shard_;
  std::unique_ptr<ShardReader> reader_;
  /// Earlier batches hash the blocks of the input up to this one.
  std::uint64_t next_block_ = 0;
  double fraction_ = 0;
};

}  // namespace webkind
