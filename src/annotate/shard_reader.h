#pragma once

#include <memory>

#include "annotate/shard_rows.h"
#include "tasks/task_options.h"
#include "webkind/options.h"

namespace webkind {

/// Reads one input in batches. It does only what must be done in order, and leaves the parsing of
/// rows to any thread.
class ShardReader {
 public:
  /// This and `next` throw Error where the file cannot be read whole.
  static std::unique_ptr<ShardReader> open(const std::filesystem::path& path,
                                           const TaskOptions& options);

  ShardReader() = default;
  ShardReader(const ShardReader&) = delete;
  ShardReader& operator=(const ShardReader&) = delete;
  virtual ~ShardReader() = default;

  /// Adds to `rows` or to the batch's items, and to its bytes. Returns false at the end.
  virtual bool next(Batch& batch, ShardRows& rows) = 0;
  [[nodiscard]] virtual double fraction_read() const = 0;
  [[nodiscard]] virtual const ParquetReader* parquet() const { return nullptr; }
};

}  // namespace webkind
