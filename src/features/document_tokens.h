#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/description.h"
#include "nn/input.h"
#include "text/word_index.h"
#include "webkind/record.h"

namespace webkind {

/// Stands in for the words of a document that has none.
inline constexpr const char* no_word = "-";

struct WordHashes {
  RunningHash in_vocabulary;
  RunningHash as_feature;
};

/// A document as a model reads it, before it is turned into numbers. Models with the same
/// preprocessing share one. Each kind of reader has its own type of tokens.
struct Tokens {
  virtual ~Tokens() = default;

  /// Says whether there is nothing to go on.
  [[nodiscard]] virtual bool is_empty() const { return words.empty(); }
  /// The network's rows are the vocabulary's, one for unknown words, then those of characters.
  [[nodiscard]] virtual Input encode(const Preprocessing& preprocessing,
                                     const WordIndex& vocabulary) const = 0;

  /// An explanation marks the words with this origin, and names the markup beside them.
  [[nodiscard]] virtual WordOrigin origin() const { return WordOrigin::text; }
  [[nodiscard]] virtual std::vector<std::string> markup() const { return {}; }
  /// Gives a copy in which one word, or one piece of the markup, says nothing.
  [[nodiscard]] virtual std::unique_ptr<Tokens> without(const DecidingWord& word) const = 0;

  std::vector<std::string> words;
  /// A reader may hash words as it finds them. These count only if there is one for each word.
  std::vector<WordHashes> hashes;
  /// There is one for each word, or none where all count alike.
  std::vector<float> weights;
  /// This many words at the end were added by extension.
  std::size_t added_words = 0;
  /// It is set where the model reads other languages.
  std::string_view language;

 protected:
  /// Encodes the words for the network, and adds the `features` for the linear part.
  [[nodiscard]] Input encode_words(const Preprocessing& preprocessing,
                                   const WordIndex& vocabulary) const;
  /// Gives the linear part's rows. Model files rely on exactly these hashes.
  [[nodiscard]] virtual std::vector<WeightedRow> features(
      const Preprocessing& /*preprocessing*/) const {
    return {};
  }
  void silence(const std::string& word);
};

using TokenLists = std::vector<std::unique_ptr<Tokens>>;

bool is_number(const std::string& word);

}  // namespace webkind
