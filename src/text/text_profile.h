#pragma once

#include <cstddef>
#include <string_view>

namespace webkind {

/// What tells prose from junk without any model.
struct TextProfile {
  /// Counts what stands between spaces and has a letter or a digit. Two characters of Chinese or
  /// Japanese count as a word, and so do four of Thai, Lao, Khmer or Burmese.
  std::size_t words = 0;
  /// The share of the words that stand in a line, or in a run of five words, that came before. A
  /// long stretch of the same few characters counts as such words. Where a text has far fewer
  /// different words than any prose of its length, it is at least the share that it lacks.
  float repetition = 0;
  /// Says whether it is data in Base64 or hexadecimal, with hardly any words around it.
  bool is_encoded = false;
  /// Says whether it has been decoded wrongly before: it has U+FFFD or NUL, or UTF-8 that was read
  /// as Latin-1, and more than a stray one.
  bool is_garbled = false;
};

TextProfile profile_of(std::string_view text);

}  // namespace webkind
