#pragma once

#include <string>

#include "train/corpus/corpus.h"
#include "webkind/evaluation.h"

namespace webkind {

/// The user's own text, or a heading, and then the start of a list of facts, in Markdown.
std::string card_heading(const ModelInfo& model, const TrainingOptions& options);

/// A classifier's whole card.
std::string write_card(const TrainingSummary& summary, const Corpus& corpus,
                       const TrainingOptions& options);

}  // namespace webkind
