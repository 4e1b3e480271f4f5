#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// `text` folded, and without the marks that Arabic and Hebrew mostly leave out, or the dot that
/// folding leaves of a Turkish capital I.
std::string fold_spelling(std::string_view text);

/// Appends the words of a token: Chinese, Japanese and Thai are broken with ICU's dictionaries.
void break_token(std::string_view token, std::vector<std::string_view>& words);

/// Where each character of `word` starts, and then its size.
std::vector<std::size_t> character_starts(std::string_view word);

/// The fewest characters that mean something in the script of `word`.
std::size_t shortest_stem(std::string_view word);

/// ISO 639-1 for a word in a script that one language has to itself, such as Georgian; else empty.
std::string_view language_of_script(std::string_view word);

}  // namespace webkind
