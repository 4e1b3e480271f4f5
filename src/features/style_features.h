#pragma once

#include "features/documents.h"
#include "features/feature_list.h"
#include "model/description.h"

namespace webkind {

/// Adds to the features of a text's words those of its address and its style, as far as the
/// preprocessing asks for them. A topic shows in the words, but a format in what reading them
/// drops: stop words, punctuation, the shape of lines, and markup. Model files rely on exactly
/// these.
void add_style(const TextDocument& text, const Preprocessing& preprocessing, FeatureList& features);

}  // namespace webkind
