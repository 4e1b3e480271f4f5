#include "text/lexicon.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "base/strings.h"
#include "text/stop_words.h"

namespace webkind {
namespace {

struct Detachment {
  std::string_view ending;
  std::string_view replacement;
  PartOfSpeech part;
};

using enum PartOfSpeech;

/// The rules of WordNet's Morphy.
constexpr auto detachments = std::to_array<Detachment>({{"s", "", noun},
                                                        {"ses", "s", noun},
                                                        {"xes", "x", noun},
                                                        {"zes", "z", noun},
                                                        {"ches", "ch", noun},
                                                        {"shes", "sh", noun},
                                                        {"men", "man", noun},
                                                        {"ies", "y", noun},
                                                        {"s", "", verb},
                                                        {"ies", "y", verb},
                                                        {"es", "", verb},
                                                        {"ed", "e", verb},
                                                        {"ed", "", verb},
                                                        {"ing", "e", verb},
                                                        {"ing", "", verb},
                                                        {"er", "", adjective},
                                                        {"est", "", adjective},
                                                        {"er", "e", adjective},
                                                        {"est", "e", adjective}});

/// Shorter stems are accidents: "bed" is no past of "be".
constexpr std::size_t shortest_stem = 3;

struct Analysis {
  std::string_view lemma;
  std::optional<PartOfSpeech> part;
  std::uint8_t count = 0;
};

Analysis analyse(const Lexicon& lexicon, std::string_view word) {
  Analysis best{.lemma = word};
  const auto consider = [&](std::string_view lemma, std::optional<PartOfSpeech> only) {
    const auto number = lexicon.lemmas.find(lemma);
    for (std::uint8_t i = 0; number && i < parts_of_speech; ++i) {
      const auto part = static_cast<PartOfSpeech>(i);
      const std::uint8_t count = lexicon.counts[(*number * parts_of_speech) + i];
      if (only.value_or(part) == part && count > best.count) {
        best = {lexicon.lemmas[*number], part, count};
      }
    }
  };
  consider(word, std::nullopt);
  const bool is_lemma = best.part.has_value();
  if (const auto number = lexicon.irregular_forms.find(word)) {
    consider(lexicon.irregular_lemmas[*number], std::nullopt);
    return best;
  }
  for (const auto& [ending, replacement, part] : detachments) {
    if (!word.ends_with(ending) || (ending == "s" && word.ends_with("ss"))) continue;
    // "owner" and "offer" are no comparatives.
    if (is_lemma && part == adjective && best.part != adjective) continue;
    const auto lemma = std::string(word.substr(0, word.size() - ending.size())).append(replacement);
    if (lemma.size() >= shortest_stem) consider(lemma, part);
  }
  return best;
}

}  // namespace

std::string_view Lexicon::lemma_of(std::string_view word) const {
  return is_stop_word(word) ? word : analyse(*this, word).lemma;
}

std::optional<PartOfSpeech> Lexicon::part_of_speech(std::string_view word) const {
  // WordNet knows "in" as an inch and "a" as a vitamin.
  return is_stop_word(word) ? std::nullopt : analyse(*this, word).part;
}

}  // namespace webkind
