#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace webkind {

/// Keeps a number for each hash in fixed memory, by forgetting those that were not used for long.
class RecentHashes {
 public:
  explicit RecentHashes(std::size_t capacity) : buckets_(capacity / ways) {}

  /// The number is 0 for a hash that is new or forgotten. The reference lasts until the next call.
  std::uint32_t& operator[](std::uint64_t hash) {
    Bucket& bucket = buckets_[hash % buckets_.size()];
    const auto tag = static_cast<std::uint32_t>(hash >> 32U);
    auto* entry = std::ranges::find(bucket, tag, &Entry::tag);
    if (entry == bucket.end()) *--entry = {tag, 0};
    std::rotate(bucket.begin(), entry, entry + 1);
    return bucket.front().number;
  }

 private:
  struct Entry {
    std::uint32_t tag = 0;
    std::uint32_t number = 0;
  };

  static constexpr std::size_t ways = 8;
  /// The entry that was used last comes first.
  using Bucket = std::array<Entry, ways>;

  std::vector<Bucket> buckets_;
};

}  // namespace webkind
