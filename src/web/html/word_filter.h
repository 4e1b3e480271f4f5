#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace webkind {

/// Rules out, in one vector pass, that a text has any of some words. It is Hyperscan's Teddy
/// (Qiu et al., 2021): each of a word's first four bytes is looked up by its two halves.
class WordFilter {
 public:
  static constexpr std::size_t depth = 4;

  /// Takes up to eight groups, each of words in lower case between single spaces. The more alike
  /// the words of a group are, the fewer other texts pass.
  consteval WordFilter(std::initializer_list<std::string_view> groups) {
    unsigned bit = 1;
    for (std::string_view words : groups) {
      while (!words.empty()) {
        const std::string_view word = words.substr(0, words.find(' '));
        add(word, bit);
        words.remove_prefix(word.size() + (word.size() < words.size() ? 1 : 0));
      }
      bit *= 2;
    }
  }

  /// Gives a bit for each group of which `text` may have a word, in any letter case.
  [[nodiscard]] unsigned groups_in(std::string_view text) const;

  /// For each byte of a word, the groups that allow each value of its low and of its high half.
  struct Halves {
    std::array<std::uint8_t, 16> low{};
    std::array<std::uint8_t, 16> high{};
  };
  using Tables = std::array<Halves, depth>;

 private:
  constexpr void add(std::string_view word, unsigned bit) {
    for (std::size_t at = 0; at < depth; ++at) {
      const unsigned byte = at < word.size() ? static_cast<unsigned char>(word[at]) : 0;
      for (unsigned half = 0; half < 16; ++half) {
        if (byte == 0 || half == byte % 16) tables_[at].low[half] |= bit;
        if (byte == 0 || (half | 2U) == ((byte / 16) | 2U)) tables_[at].high[half] |= bit;
      }
    }
  }

  alignas(16) Tables tables_{};
};

}  // namespace webkind
