#pragma once

#include <cstddef>
#include <string_view>

#include "features/document_tokens.h"

namespace webkind {

/// Appends the words of folded `text` and their hashes, until there are `limit` words. It
/// does quickly what Preprocessor does where it only drops stop words, as it does for most texts.
void append_content_words(std::string_view text, std::size_t limit, Tokens& tokens);

}  // namespace webkind
