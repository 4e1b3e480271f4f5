#pragma once

#include <cstddef>

#include "text/bigram_model.h"
#include "text/lexicon.h"
#include "text/word_index.h"
#include "text/word_list.h"

namespace webkind {

/// The forms paper's extension library: the words that are likely to follow each word.
struct ExtensionLibrary {
  WordIndex words;
  /// At the same indices, the followers of each word: likeliest first, with spaces between.
  WordIndex followers;

  /// Keeps the pairs that were seen and whose probability is above `threshold`.
  static ExtensionLibrary of(const BigramModel& model, Smoothing smoothing, double threshold);

  /// Algorithm 1: appends the followers of the nouns, verbs, adjectives and adverbs in `text`, then
  /// theirs, for `rounds` in all. No word is added twice, and none past `limit` words.
  void extend(WordList& text, const Lexicon& lexicon, std::size_t rounds, std::size_t limit) const;
};

}  // namespace webkind
