#pragma once

#include <string_view>

namespace webkind {

/// Says whether a folded word is an English function word. Model files rely on this very list.
bool is_stop_word(std::string_view word);

/// Gives them all, with a space after each.
std::string_view stop_words();

}  // namespace webkind
