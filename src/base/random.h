#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace webkind {

/// SplitMix64. The standard distributions differ between libraries, so a seed would not repeat.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    state_ += 0x9E3779B97F4A7C15;
    std::uint64_t mixed = (state_ ^ (state_ >> 30U)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31U);
  }

  std::size_t below(std::size_t bound) { return next() % bound; }

  float between(float low, float high) {
    return low + ((high - low) * static_cast<float>(next() >> 40U) * 0x1p-24F);
  }

  template <class Range>
  void shuffle(Range& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace webkind
