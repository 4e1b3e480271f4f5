#pragma once

#include <vector>

#include "classify/combiner.h"
#include "classify/page_components.h"
#include "classify/scorer.h"
#include "classify/weigher.h"

namespace webkind {

/// The components that have a say in one model's answer, each with its vote.
struct Ballot {
  std::vector<PageComponent*> voters;
  /// Their scores lie in the voters' predictions.
  std::vector<Vote> votes;
};

/// Gives the model's prediction to each component that it can read. Where a component has the
/// prediction of `image_model`, which may be null and must have the same labels, that is its vote.
Ballot score_components(const Scorer& model, const Scorer* image_model, Evidence& page);

/// What the options' strategy makes of the votes, scaled to add up to one; empty without votes.
/// `weigher` may be null.
Scores count_votes(Ballot ballot, const ClassifierOptions& options, const Weigher* weigher);

}  // namespace webkind
