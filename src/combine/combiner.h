#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// Holds what the combiner of the pages paper (section 4.4) is told of one component.
struct Vote {
  bool is_image = false;
  float weight = 1;
  std::span<const float> scores;
};

/// Weighs images and texts by their shares of the votes.
GlobalWeights weights_by_count(std::span<const Vote> votes);

/// Equation 4, 5 or 6, before the output function. There must be a vote.
std::vector<float> combine(std::span<const Vote> votes, Strategy strategy, GlobalWeights weights);

/// The votes' scores, averaged without their weights.
std::vector<float> mean_scores(std::span<const Vote> votes);

/// For each vote, whether its distance from the others' mean has a z-score above `limit`.
std::vector<bool> find_outliers(std::span<const Vote> votes, float limit);

/// Says whether `keywords` hold the label, compared by stems.
bool is_keyword(std::string_view label, std::string_view keywords);

/// The `count` best labels that are no word of `keywords`: with none, the top n, and else
/// Algorithm 1.
std::vector<std::string> best_labels(const Prediction& prediction, std::size_t count,
                                     std::string_view keywords = {});

}  // namespace webkind
