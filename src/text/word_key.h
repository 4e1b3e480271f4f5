#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace webkind {

/// A hash of a word that takes no loop over its letters. No file holds one, so it may change.
using WordKey = std::uint64_t;

/// A word of up to sixteen bytes as two numbers, with zeros after its end.
struct PackedWord {
  static constexpr std::size_t most_bytes = 16;

  /// Reads `most_bytes` at `start`, whatever follows the word.
  static PackedWord at(const char* start, std::size_t size) {
    return {load(start) & masks[size], load(start + 8) & masks[most_bytes + 1 + size]};
  }

  [[nodiscard]] bool is_ascii() const { return ((low | high) & 0x8080808080808080) == 0; }

  [[nodiscard]] WordKey key() const {
    // Neither constant is UTF-8, so no word makes a factor zero.
    const __uint128_t product = __uint128_t{low ^ 0xA0761D6478BD642F} * (high ^ 0xE7037ED1A0B428DB);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }

  std::uint64_t low = 0;
  std::uint64_t high = 0;

 private:
  /// Those of `low` for each size, and then those of `high`.
  static constexpr auto masks = [] {
    std::array<std::uint64_t, 2 * (most_bytes + 1)> all{};
    for (std::size_t size = 0; size <= most_bytes; ++size) {
      for (std::size_t byte = 0; byte < size; ++byte)
        all[(byte / 8 * (most_bytes + 1)) + size] |= std::uint64_t{UINT8_MAX} << (byte % 8 * 8);
    }
    return all;
  }();

  static std::uint64_t load(const char* bytes) {
    std::uint64_t number = 0;
    std::memcpy(&number, bytes, sizeof number);
    return number;
  }
};

WordKey word_key(std::string_view word);

/// Gives the key of a word within `text`. It is quickest where sixteen bytes follow `start`.
[[gnu::always_inline]] inline WordKey word_key(std::string_view text, std::size_t start,
                                               std::size_t size) {
  if (size > PackedWord::most_bytes || start + PackedWord::most_bytes > text.size()) [[unlikely]]
    return word_key({text.data() + start, size});
  return PackedWord::at(text.data() + start, size).key();
}

}  // namespace webkind
