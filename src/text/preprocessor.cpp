#include "text/preprocessor.h"

#include <string>
#include <vector>

#include "text/stemmer.h"
#include "text/stop_words.h"
#include "text/tokens.h"

namespace webkind {

Preprocessor::Preprocessor(WordSteps steps, std::shared_ptr<const Dictionary> dictionary,
                           std::shared_ptr<const Lexicon> lexicon)
    : steps_(steps), dictionary_(std::move(dictionary)), lexicon_(std::move(lexicon)) {
  if (steps.split_words) splitter_.emplace(*dictionary_);
  if (steps.correct_spelling) corrector_.emplace(*dictionary_);
}

void Preprocessor::append_words(std::string_view text, std::size_t limit, WordList& words) const {
  Tokenizer tokens(text);
  for (auto token = tokens.next(); !token.empty() && words.size() < limit; token = tokens.next())
    append_token(token, words);
  words.truncate(limit);
}

bool Preprocessor::append_token(std::string_view token, WordList& words) const {
  if (!splitter_) {
    append_word(token, words);
    return false;
  }
  thread_local std::vector<std::string_view> pieces;
  pieces.clear();
  const bool is_plain = splitter_->split(token, pieces);
  for (const std::string_view piece : pieces) append_word(piece, words);
  return is_plain;
}

void Preprocessor::append_word(std::string_view word, WordList& words) const {
  if (steps_.drop_stop_words && is_stop_word(word)) return;
  if (steps_.lemmatise) word = lexicon_->lemma_of(word);
  std::string stem;
  if (steps_.stem) word = stem = porter_stem(word);
  words.add(corrector_ ? corrector_->correct(word) : word);
}

}  // namespace webkind
