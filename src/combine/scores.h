#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace webkind {

/// Scales the scores to add up to one, unless all are 0.
inline void normalise_scores(std::span<float> scores) {
  const float total = std::reduce(scores.begin(), scores.end(), 1e-30F);
  for (float& score : scores) score /= total;
}

/// Evens the scores out by an exponent below 1, and keeps their order.
inline void soften(std::span<float> scores, float exponent) {
  for (float& score : scores) score = std::pow(score, exponent);
  normalise_scores(scores);
}

}  // namespace webkind
