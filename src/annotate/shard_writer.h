#pragma once

#include <memory>
#include <span>

#include "annotate/shard_rows.h"
#include "tasks/task.h"

namespace webkind {

/// Writes one output shard into its draft, or as JSON Lines to standard output.
class ShardWriter {
 public:
  /// The format goes by the shard's name. Its draft must outlive the writer. `parquet` reads the
  /// input, and is null unless that is Parquet.
  static std::unique_ptr<ShardWriter> open(const Shard& shard, const ParquetReader* parquet,
                                           const Task& task);

  ShardWriter() = default;
  ShardWriter(const ShardWriter&) = delete;
  ShardWriter& operator=(const ShardWriter&) = delete;
  virtual ~ShardWriter() = default;

  /// Does the slow part on any thread, and returns the delivery that writes.
  /// `records` has an entry for each row, which is null for a row that is left out.
  virtual Delivery prepare(const ShardRows& rows, std::span<const Record* const> records) = 0;
  virtual void finish() = 0;
};

}  // namespace webkind
