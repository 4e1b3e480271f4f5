#pragma once

#include "nn/matrix.h"
#include "nn/network.h"
#include "text/word_index.h"
#include "train/labels/taxonomy.h"

namespace webkind {

/// Gives the embedding of each category, from its name, its description and its parents. One
/// without a known word has zeros. `network` must be an average of the topic vectors.
Matrix embeddings_of_names(const Taxonomy& taxonomy, const Network& network,
                           const WordIndex& vocabulary);

}  // namespace webkind
