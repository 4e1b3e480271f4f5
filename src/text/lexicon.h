#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "text/word_index.h"

namespace webkind {

enum class PartOfSpeech : std::uint8_t { noun, verb, adjective, adverb };
inline constexpr std::size_t parts_of_speech = 4;

/// English lemmas and their parts of speech, from WordNet. It sees no context, so a word gets its
/// commonest sense.
struct Lexicon {
  WordIndex lemmas;
  /// For each lemma and part of speech: 0 where it has none such, else 1 plus how often it was
  /// seen.
  std::vector<std::uint8_t> counts;
  /// Forms that no rule undoes, and at the same indices their lemmas.
  WordIndex irregular_forms;
  WordIndex irregular_lemmas;

  /// Returns an unknown word unchanged.
  [[nodiscard]] std::string_view lemma_of(std::string_view word) const;
  /// Returns nothing for a word of a closed class, a number or an unknown name.
  [[nodiscard]] std::optional<PartOfSpeech> part_of_speech(std::string_view word) const;
};

}  // namespace webkind
