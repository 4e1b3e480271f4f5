#include "text/preprocessor.h"

#include <algorithm>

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

void Preprocessor::append_words(std::string_view text, std::size_t limit,
                                std::vector<std::string>& words) const {
  Tokenizer tokens(text);
  for (auto token = tokens.next(); !token.empty() && words.size() < limit; token = tokens.next())
    append_token(token, words);
  if (words.size() > limit) words.resize(limit);
}

bool Preprocessor::append_token(std::string_view token, std::vector<std::string>& words) const {
  const auto first = static_cast<std::ptrdiff_t>(words.size());
  bool is_plain = false;
  if (!splitter_) {
    if (!steps_.drop_stop_words || !is_stop_word(token)) words.emplace_back(token);
  } else {
    is_plain = splitter_->split(token, words);
    if (steps_.drop_stop_words)
      words.erase(std::remove_if(words.begin() + first, words.end(), is_stop_word), words.end());
  }
  for (auto word = words.begin() + first; word != words.end(); ++word) {
    if (steps_.lemmatise) *word = std::string(lexicon_->lemma_of(*word));
    if (steps_.stem) *word = porter_stem(*word);
    if (corrector_) *word = std::string(corrector_->correct(*word));
  }
  return is_plain;
}

}  // namespace webkind
