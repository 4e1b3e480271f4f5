#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "model/safetensors.h"
#include "nn/matrix.h"
#include "text/dictionary.h"
#include "text/word_index.h"

namespace webkind {

/// Folded words, commonest first, each with a vector.
struct WordVectors {
  WordIndex words;
  Matrix values;

  /// Reads the tensors of the shipped vectors.
  static WordVectors read(const Archive& archive);
  void write(Archive& archive) const;
};

/// A word's share of running text, by Zipf's law, from its rank in a list by frequency.
inline double share_of_rank(std::size_t rank) {
  return 1 / (11 * (static_cast<double>(rank) + 10));
}

/// `dictionary` with those of `ranked_words` that it lacks, such as names and brands.
Dictionary extend_dictionary(const Dictionary& dictionary, const WordIndex& ranked_words);

/// Replaces a model's copies of the shipped vectors and glossary with their checksums.
void share_vectors(Archive& model);
/// Has a model that names the shipped vectors name the folded ones instead.
void share_folded_vectors(Archive& model);
/// Puts the shipped vectors back into a model that names them. Throws Error if they differ.
void restore_shared_vectors(Archive& model);

}  // namespace webkind
