#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "text/word_key.h"
#include "text/word_list.h"

namespace webkind {

/// Folds `text` and appends its words and their keys, to lists that have fewer than `limit`,
/// until they have that many. It does quickly what
/// Preprocessor does where it only drops stop words, as it does for most texts.
void append_content_words(std::string_view text, std::size_t limit, WordList& words,
                          std::vector<WordKey>& keys);

/// Does the same for a folded text that is mostly one word, with lists of any length.
void append_content_word(std::string_view folded, std::size_t limit, WordList& words,
                         std::vector<WordKey>& keys);

}  // namespace webkind
