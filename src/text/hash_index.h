#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/hash.h"

namespace webkind {

/// Finds the number of a 64-bit hash, mostly in one cache line.
class HashIndex {
 public:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  /// Calls `hash_of` with each number below `count`, in order. Of equal hashes, the first is found.
  template <class HashOf>
  HashIndex(std::size_t count, HashOf hash_of)
      // In a small table spare capacity is cheap, and lets most searches for others end at once.
      : slots_((2 * count) + std::min<std::size_t>(8 * count, 1024) + 1) {
    std::array<std::uint64_t, 64> hashes{};
    for (std::size_t first = 0; first < count; first += hashes.size()) {
      const std::size_t size = std::min(hashes.size(), count - first);
      for (std::size_t i = 0; i < size; ++i) prefetch(hashes[i] = hash_of(first + i));
      for (std::size_t i = 0; i < size; ++i) {
        Slot& slot = slots_[slot_of(hashes[i])];
        if (slot.number == vacant)
          slot = {fingerprint_of(hashes[i]), static_cast<std::uint32_t>(first + i)};
      }
    }
  }

  /// Gives `vacant` for any other hash.
  [[nodiscard]] std::uint32_t number_of(std::uint64_t hash) const {
    return slots_[slot_of(hash)].number;
  }

  /// Lets the cache misses of many look-ups overlap.
  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&slots_[home_of(hash)]); }

 private:
  struct Slot {
    std::uint32_t fingerprint = 0;
    std::uint32_t number = vacant;
  };

  /// Gives the slot at which a search starts.
  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const {
    return bucket_of(static_cast<std::uint32_t>(hash >> 32U), slots_.size());
  }

  static std::uint32_t fingerprint_of(std::uint64_t hash) {
    return static_cast<std::uint32_t>(hash ^ (hash >> 32U));
  }

  /// Gives the hash's slot, or the vacant one that it would get. Fewer than one in a billion other
  /// words agree in slot and fingerprint, and comparing the letters would cost another cache line.
  [[nodiscard]] std::size_t slot_of(std::uint64_t hash) const {
    std::size_t at = home_of(hash);
    // One test serves for both ends of the search, since which one comes cannot be predicted.
    while (std::min(slots_[at].fingerprint ^ fingerprint_of(hash), slots_[at].number ^ vacant) != 0)
      at = at + 1 == slots_.size() ? 0 : at + 1;
    return at;
  }

  std::vector<Slot> slots_;
};

}  // namespace webkind
