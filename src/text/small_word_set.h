#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/word_key.h"

namespace webkind {

/// Numbers a few words from 1. No two share a slot, so a look-up takes no branch.
class SmallWordSet {
 public:
  /// Takes up to 255 different words between spaces.
  explicit SmallWordSet(std::string_view words);

  /// Gives 0 for any other word.
  [[nodiscard]] unsigned number_of(WordKey key) const {
    const unsigned number = numbers_[slot_of(key)];
    return number * static_cast<unsigned>(keys_[number] == key);
  }

  [[nodiscard]] bool has(WordKey key) const { return keys_[numbers_[slot_of(key)]] == key; }

 private:
  static constexpr unsigned slot_bits = 12;

  [[nodiscard]] std::size_t slot_of(WordKey key) const {
    return (key * multiplier_) >> (64 - slot_bits);
  }
  bool fill_slots(std::size_t count);

  std::uint64_t multiplier_ = 1;
  std::array<std::uint8_t, std::size_t{1} << slot_bits> numbers_{};
  /// The first stands for the vacant slots, and is no word's.
  std::array<WordKey, UINT8_MAX + 1> keys_{1};
};

}  // namespace webkind
