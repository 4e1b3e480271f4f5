#pragma once

#include <string>

#include "train/corpus.h"
#include "webkind/evaluation.h"

namespace webkind {

/// The user's own text, or a heading, and then the facts of the training, in Markdown.
std::string write_card(const TrainingSummary& summary, const Corpus& corpus,
                       const TrainingOptions& options);

}  // namespace webkind
