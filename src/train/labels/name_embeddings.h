#pragma once

#include <vector>

#include "nn/matrix.h"
#include "nn/network.h"
#include "text/word_index.h"
#include "webkind/options.h"

namespace webkind {

/// Gives the embedding of each category, from its name, its description and its parents. One
/// without a known word has zeros. Parents must stand before their children, and `network` must be
/// an average of the topic vectors.
Matrix embeddings_of_names(const std::vector<Category>& categories, const Network& network,
                           const WordIndex& vocabulary);

}  // namespace webkind
