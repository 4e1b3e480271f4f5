#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "annotate/earlier_record.h"
#include "annotate/shard_lines.h"
#include "formats/tables/parquet_module.h"
#include "tasks/batch.h"

namespace webkind {

struct Shard;

/// One batch of a shard, as it travels from the source to the sink. A batch from an archive has its
/// items from the start, and neither lines nor Parquet.
struct ShardRows final : RawInput {
  /// Parses the rows and hashes the batch's blocks. A fault of the input is stored in `failure`
  /// rather than thrown.
  void parse(std::vector<Item>& items) override;

  std::shared_ptr<Shard> shard;
  /// Once parsed, the text of each line is the object that goes into the new shard.
  ShardLineBatch json;
  std::shared_ptr<const ParquetRows> parquet;
  /// Has one for each row, unless the batch is from an archive.
  std::vector<EarlierVerdict> earlier;
  /// The last batch of an archive counts those of all of it.
  std::size_t skipped_responses = 0;
  /// The roles for which some row has a field.
  std::set<std::string> roles;

  /// This batch's range of blocks in the input's FileDigest, and the sum of their hashes.
  std::uint64_t first_block = 0;
  std::uint64_t end_block = 0;
  std::uint64_t digest = 0;
  /// The share of all inputs that has been read.
  double fraction = 0;
  /// The last batch of a shard has no rows.
  bool is_last = false;
  /// Says why the input gives no shard.
  std::string failure;
};

}  // namespace webkind
