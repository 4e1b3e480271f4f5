#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/hash.h"
#include "nn/tensor.h"

namespace webkind {

/// Up to eight bytes of a text in one number, with the first byte lowest.
using Ngram = std::uint64_t;

inline constexpr std::size_t shortest_indexed_ngram = 3;
inline constexpr std::size_t longest_indexed_ngram = sizeof(Ngram);

/// Eight bytes must be readable at `start`.
inline Ngram ngram_at(const char* start) {
  Ngram bytes = 0;
  std::memcpy(&bytes, start, sizeof bytes);
  return bytes;
}

constexpr Ngram prefix_of(Ngram ngram, std::size_t length) {
  return ngram & (~Ngram{0} >> (8 * (sizeof(Ngram) - length)));
}

constexpr std::size_t length_of(Ngram ngram) {
  return sizeof(Ngram) - (static_cast<std::size_t>(std::countl_zero(ngram)) / 8);
}

/// Numbers a set of n-grams. A bucket is four fingerprints of 16 bits, so that a look-up is one
/// load and no branch. Model files rely on its hash.
class NgramIndex {
 public:
  /// Throws Error unless `buckets` holds whole ones.
  explicit NgramIndex(Tensor buckets);
  /// Takes in the n-grams in their order, each if its bucket still has room.
  static NgramIndex of(std::span<const Ngram> ngrams, std::size_t slots);

  [[nodiscard]] const Tensor& tensor() const { return buckets_; }
  /// Counts the slots, and is also the number that stands for an absent n-gram.
  [[nodiscard]] std::uint32_t size() const { return bucket_count_ * slots_of_bucket; }

  [[nodiscard]] std::uint32_t find(Ngram ngram, std::uint32_t if_absent) const {
    constexpr std::uint64_t lanes = 0x0001000100010001;
    const std::uint64_t hash = hash_of(ngram);
    const std::uint32_t bucket = bucket_of(static_cast<std::uint32_t>(hash >> 32U), bucket_count_);
    const std::uint64_t differences =
        ngram_at(buckets_.bytes.data() + (sizeof(std::uint64_t) * bucket)) ^
        (fingerprint_of(hash) * lanes);
    // Only a lane of zeros borrows into its own top bit, or a lane above such a one.
    const std::uint64_t equal = (differences - lanes) & ~differences & (lanes << 15U);
    const auto lane = static_cast<std::uint32_t>(std::countr_zero(equal | (1ULL << 63U))) / 16;
    // A mask, since a compiler makes a branch of a condition, and none could be predicted.
    const std::uint32_t found = -static_cast<std::uint32_t>(equal != 0);
    return (((bucket * slots_of_bucket) + lane) & found) | (if_absent & ~found);
  }

  /// Finds the longest n-gram that `bytes` starts with.
  [[nodiscard]] std::uint32_t find_longest(Ngram bytes) const {
    std::uint32_t slot = size();
#pragma GCC unroll 8
    for (std::size_t length = shortest_indexed_ngram; length <= longest_indexed_ngram; ++length)
      slot = find(prefix_of(bytes, length), slot);
    return slot;
  }

 private:
  static constexpr std::uint32_t slots_of_bucket = 4;

  static constexpr std::uint64_t hash_of(Ngram ngram) { return ngram * 0x9E3779B97F4A7C15; }
  /// The bucket is chosen by the bits above these.
  static constexpr std::uint64_t fingerprint_of(std::uint64_t hash) {
    return (hash >> 30U) & 0xFFFFU;
  }

  Tensor buckets_;
  std::uint32_t bucket_count_;
};

}  // namespace webkind
