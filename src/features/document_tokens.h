#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "features/vocabulary.h"
#include "model/description.h"
#include "nn/input.h"
#include "text/word_list.h"
#include "webkind/record.h"

namespace webkind {

/// Stands in for the words of a document that has none.
inline constexpr const char* no_word = "-";

class FeatureList;

/// A document as a model reads it, before it is turned into numbers. Models with the same
/// preprocessing share them. Each kind of reader has its own type of tokens.
struct Tokens {
  virtual ~Tokens() = default;

  /// Says whether there is nothing to go on.
  [[nodiscard]] virtual bool is_empty() const { return words.empty(); }
  /// Encodes the tokens, in an input that may have been used before.
  void encode(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
              Input& input) const {
    encode_words(preprocessing, vocabulary, input);
    encode_rest(preprocessing, input);
  }

  /// The first step, which depends on no settings but `hash_bits` and `character_rows`. The
  /// network's rows are the vocabulary's, one for unknown words, then those of characters.
  virtual void encode_words(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                            Input& input) const;
  void encode_rest(const Preprocessing& preprocessing, Input& input) const;

  /// Empties the tokens and keeps their capacity.
  virtual void clear();
  /// A network needs at least one word, so this leaves a placeholder that no vocabulary has.
  void hold_no_word();

  /// An explanation marks the words with this origin, and names the markup beside them.
  [[nodiscard]] virtual WordOrigin origin() const { return WordOrigin::text; }
  [[nodiscard]] virtual std::vector<std::string> markup() const { return {}; }
  /// Gives what the linear part reads beside `words`, such as stop words and emoji.
  [[nodiscard]] virtual std::vector<std::string> other_words() const { return {}; }
  /// Gives a copy in which one word, or one piece of the markup, says nothing.
  [[nodiscard]] virtual std::unique_ptr<Tokens> without(const DecidingWord& word) const = 0;

  WordList words;
  /// A reader may hash words as it finds them. The keys are used only if each word has one.
  std::vector<WordKey> keys;
  /// One weight for each word; empty if all words count alike.
  std::vector<float> weights;
  /// Number of words at the end that feature extension added.
  std::size_t added_words = 0;
  /// Set only if the model is multilingual.
  std::string_view language;

 protected:
  /// Adds the linear part's rows to those of `encode_words`. Model files rely on exactly these
  /// hashes.
  virtual void add_features(const Preprocessing& /*preprocessing*/,
                            FeatureList& /*features*/) const {}
  void silence(std::string_view word);
};

using TokenLists = std::vector<std::unique_ptr<Tokens>>;

inline bool is_number(std::string_view word) { return is_digit(word.front()); }

}  // namespace webkind
