#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "text/word_index.h"

namespace webkind {

/// Two bits for each hash: whether a word has it, and whether the start of a longer one has. They
/// fit in the cache, and rule out most pieces of a token without a look-up.
class WordMarks {
 public:
  static constexpr unsigned starts_longer_word = 1;
  static constexpr unsigned is_word = 2;

  explicit WordMarks(const WordIndex& words) : marks_(count / 4) {
    for (std::size_t number = 0; number < words.size(); ++number) {
      RunningHash hash;
      for (const char letter : words[number]) {
        set(hash, starts_longer_word);
        hash.add(letter);
      }
      set(hash, is_word);
    }
  }

  /// Gives the marks in the two lowest bits.
  [[nodiscard]] unsigned of(RunningHash hash) const {
    const std::uint32_t index = bucket_of(hash.value(), count);
    return unsigned{marks_[index / 4]} >> (2 * (index % 4));
  }

 private:
  static constexpr std::size_t count = std::size_t{1} << 20U;

  void set(RunningHash hash, unsigned mark) {
    const std::uint32_t index = bucket_of(hash.value(), count);
    marks_[index / 4] |= static_cast<std::uint8_t>(mark << (2 * (index % 4)));
  }

  std::vector<std::uint8_t> marks_;
};

}  // namespace webkind
