#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "text/dictionary.h"
#include "text/lexicon.h"
#include "text/spelling.h"
#include "text/word_list.h"
#include "text/word_splitter.h"

namespace webkind {

/// Says which steps turn tokens into words. They run in this order.
struct WordSteps {
  bool split_words = false;
  bool drop_stop_words = false;
  bool lemmatise = false;
  bool stem = false;
  bool correct_spelling = false;

  [[nodiscard]] bool needs_dictionary() const { return split_words || correct_spelling; }
  bool operator==(const WordSteps&) const = default;
};

/// The input layer of the URL paper (section 3.1), with word splitting and lemmas.
class Preprocessor {
 public:
  /// A table may be null where the steps do not need it.
  Preprocessor(WordSteps steps, std::shared_ptr<const Dictionary> dictionary,
               std::shared_ptr<const Lexicon> lexicon = nullptr);

  /// Appends the words of folded `text` until `words` holds `limit`.
  void append_words(std::string_view text, std::size_t limit, WordList& words) const;
  /// Appends the words of one token. Returns true where it was split into plain words of the
  /// dictionary.
  bool append_token(std::string_view token, WordList& words) const;

 private:
  void append_word(std::string_view word, WordList& words) const;

  WordSteps steps_;
  std::shared_ptr<const Dictionary> dictionary_;
  std::shared_ptr<const Lexicon> lexicon_;
  std::optional<WordSplitter> splitter_;
  std::optional<SpellingCorrector> corrector_;
};

}  // namespace webkind
