#pragma once

#include "annotate/shard_reader.h"
#include "base/draft_file.h"
#include "base/files.h"
#include "tasks/task.h"

namespace webkind {

/// Writes one output shard into a draft.
class ShardWriter {
 public:
  /// The format goes by `name`. The draft must outlive the writer.
  static std::unique_ptr<ShardWriter> open(DraftFile& draft, const std::string& name,
                                           const std::filesystem::path& input,
                                           const ShardReader& reader, const Task& task);

  ShardWriter() = default;
  ShardWriter(const ShardWriter&) = delete;
  ShardWriter& operator=(const ShardWriter&) = delete;
  virtual ~ShardWriter() = default;

  /// Does the slow part on any thread, and what it returns writes. It has a record for each row,
  /// which is null for one that is left out.
  virtual Delivery prepare(ShardRows rows, std::span<Record* const> records) = 0;
  virtual void finish() = 0;
};

}  // namespace webkind
