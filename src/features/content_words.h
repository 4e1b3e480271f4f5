#pragma once

#include <cstddef>
#include <string_view>

#include "features/reading.h"

namespace webkind {

/// Appends the words of folded `text` and their hashes, until the reading has `limit` words. It
/// does quickly what Preprocessor does where it only drops stop words, as it does for most texts.
void append_content_words(std::string_view text, std::size_t limit, Reading& reading);

}  // namespace webkind
