#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// Sets `folded` to `text` folded, and without the marks that Arabic and Hebrew mostly leave out,
/// or the dot that folding leaves of a Turkish capital I.
void fold_spelling(std::string_view text, std::string& folded);

/// Appends the words of a token: Chinese, Japanese and Thai are broken with ICU's dictionaries.
void break_token(std::string_view token, std::vector<std::string_view>& words);

/// Gives the offset of each character of `word`, and then its size. They last until the thread's
/// next call.
std::span<const std::size_t> character_starts(std::string_view word);

/// The fewest characters that mean something in the script of `word`.
std::size_t shortest_stem(std::string_view word);

/// ISO 639-1 for a word in a script that one language has to itself, such as Georgian; else empty.
std::string_view language_of_script(std::string_view word);

}  // namespace webkind
