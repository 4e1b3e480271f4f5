#pragma once

#include <string_view>

#include "text/small_word_set.h"

namespace webkind {

const SmallWordSet& stop_word_set();

/// Says whether a folded word is an English function word. Model files rely on this very list.
bool is_stop_word(std::string_view word);

/// Returns all stop words, with a space after each.
std::string_view stop_words();

}  // namespace webkind
