#pragma once

#include <cstdint>
#include <string_view>

namespace webkind {

/// A hash that grows byte by byte, so that all n-grams from one offset cost one pass. Model files
/// store weights by its values: it must never change.
class RunningHash {
 public:
  constexpr RunningHash() = default;
  constexpr explicit RunningHash(std::uint64_t seed) : state_((seed + 1) * multiplier) {}

  constexpr RunningHash& add(char byte) {
    state_ = (state_ ^ static_cast<unsigned char>(byte)) * multiplier;
    return *this;
  }

  constexpr RunningHash& add(std::string_view bytes) {
    for (const char byte : bytes) add(byte);
    return *this;
  }

  /// The upper half of the state, which every byte has stirred.
  [[nodiscard]] constexpr std::uint32_t value() const {
    return static_cast<std::uint32_t>(state_ >> 32U);
  }

  [[nodiscard]] constexpr std::uint64_t state() const { return state_; }

 private:
  static constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  std::uint64_t state_ = multiplier;
};

/// Spreads `hash` evenly over 0 to `count` - 1.
constexpr std::uint32_t bucket_of(std::uint32_t hash, std::uint64_t count) {
  return static_cast<std::uint32_t>((hash * count) >> 32U);
}

}  // namespace webkind
