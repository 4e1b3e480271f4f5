#pragma once

#include <cstddef>
#include <filesystem>

#include "model/word_vectors.h"

namespace webkind {

/// Reads the first `max_words` usable words of a GloVe text file (with or without word2vec's
/// count line) or a word2vec binary file, plain, gzip or zstd. Words are folded, and of those
/// that fold alike the first is kept. Phrases and punctuation, which no token can be, are skipped.
WordVectors read_vector_file(const std::filesystem::path& path, std::size_t max_words);

}  // namespace webkind
