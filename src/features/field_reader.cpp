#include "features/field_reader.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "features/feature_list.h"
#include "text/tokens.h"

namespace webkind {
namespace {

using Part = FieldDocument::Part;
using Clue = FieldDocument::Clue;

struct PartTraits {
  const char* name;
  /// Says how much the part counts beside the others, however long its texts are.
  float length;
  /// Says whether it names the field. "zip" means the same in all such parts, so they share their
  /// n-grams.
  bool is_own;
};

const PartTraits& traits_of_part(Part part) {
  static constexpr std::array<PartTraits, 11> all{{{"shape", 1.2F, false},
                                                   {"name", 1.3F, true},
                                                   {"label", 1.3F, true},
                                                   {"hint", 0.7F, true},
                                                   {"autocomplete", 0.7F, true},
                                                   {"options", 0.7F, false},
                                                   {"before", 0.5F, false},
                                                   {"after", 0.5F, false},
                                                   {"form", 0.4F, false},
                                                   {"class", 0.4F, true},
                                                   {"nearby", 0.3F, true}}};
  return all.at(static_cast<std::size_t>(part));
}

std::string describe_clue(const Clue& clue) {
  return traits_of_part(clue.part).name + (": " + clue.text);
}

/// Counts each word, and each pair of neighbours.
void add_words(RunningHash seed, std::string_view text, FeatureList& features) {
  Tokenizer tokenizer(text);
  RunningHash after_last = seed;
  for (auto token = tokenizer.next(); !token.empty(); token = tokenizer.next()) {
    const RunningHash alone = RunningHash(seed).add(token);
    features.add(alone, 2);
    features.add(after_last.add(' ').add(token), 2);
    after_last = alone;
  }
}

struct FieldTokens final : Tokens {
  [[nodiscard]] bool is_empty() const override { return clues.empty(); }

  void clear() override {
    Tokens::clear();
    clues.clear();
  }

  [[nodiscard]] std::vector<std::string> markup() const override {
    std::vector<std::string> described(clues.size());
    std::ranges::transform(clues, described.begin(), describe_clue);
    return described;
  }

  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& word) const override {
    auto rest = std::make_unique<FieldTokens>(*this);
    std::erase_if(rest->clues, [&](const Clue& clue) { return describe_clue(clue) == word.word; });
    return rest;
  }

  void add_features(const Preprocessing& preprocessing, FeatureList& features) const override {
    features.reserve(512);
    for (std::size_t i = 0; i < clues.size(); ++i) {
      const auto& [part, text] = clues[i];
      RunningHash seed = hash_of(Feature::mark).add(static_cast<char>(part));
      // What the form is for means one thing for a password and another for a text box.
      if (part == Part::form) seed.add(clues.front().text);
      features.add(RunningHash(seed).add('=').add(text), 2);
      if (part != Part::shape)
        add_words(traits_of_part(part).is_own ? hash_of(Feature::word) : seed, text, features);
      if (traits_of_part(part).is_own)
        features.add_ngrams(hash_of(Feature::ngram), '^' + text + '$', preprocessing.shortest_ngram,
                            preprocessing.longest_ngram);
      if (i + 1 < clues.size() && clues[i + 1].part == part) continue;
      features.end_merged_group(traits_of_part(part).length);
    }
  }

  std::vector<Clue> clues;
};

}  // namespace

void FieldReader::read_into(const Document& document, std::unique_ptr<Tokens>& slot) const {
  auto& tokens = start<FieldTokens>(slot);
  const auto* field = dynamic_cast<const FieldDocument*>(&document);
  if (field == nullptr) return;
  tokens.words.add(no_word);
  std::vector<std::string_view> glosses;
  for (const Clue& clue : field->clues) {
    tokens.clues.push_back(clue);
    if (!tables().multilingual ||
        is_among(clue.part, std::array{Part::shape, Part::autocomplete, Part::style}))
      continue;
    glosses.clear();
    Tokenizer runs(clue.text);
    for (auto run = runs.next(); !run.empty(); run = runs.next())
      tables().multilingual->glossary.gloss_run(run, glosses);
    if (!glosses.empty())
      tokens.clues.push_back({clue.part, join({glosses.begin(), glosses.end()}, " ")});
  }
}

}  // namespace webkind
