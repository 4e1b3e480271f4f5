#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "annotate/shard_files.h"
#include "base/files.h"

namespace webkind {

/// The shards that a run has to make, for several sources to share.
class ShardQueue {
 public:
  explicit ShardQueue(std::vector<PlannedShard> shards) : shards_(std::move(shards)) {
    for (const PlannedShard& shard : shards_)
      all_bytes_ += static_cast<double>(FileStamp::of(shard.input).size);
  }

  [[nodiscard]] std::size_t size() const { return shards_.size(); }
  const PlannedShard& operator[](std::size_t index) const { return shards_[index]; }

  /// Gives the index of a shard that nobody has taken yet.
  std::optional<std::size_t> take() {
    const std::size_t index = taken_++;
    return index < shards_.size() ? std::optional(index) : std::nullopt;
  }

  /// Notes that more bytes of the inputs have been read, and gives the share of all that have.
  double advance(double bytes) { return (read_bytes_ += bytes) / (all_bytes_ + 1); }

 private:
  std::vector<PlannedShard> shards_;
  double all_bytes_ = 0;
  std::atomic<std::size_t> taken_ = 0;
  std::atomic<double> read_bytes_ = 0;
};

}  // namespace webkind
