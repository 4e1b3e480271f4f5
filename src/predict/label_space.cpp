#include "predict/label_space.h"

#include <algorithm>
#include <cmath>

#include "nn/layers.h"

namespace webkind {

std::vector<std::size_t> LabelSpace::all_that_apply(std::span<const float> scores) {
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  std::vector<std::size_t> labels;
  for (std::size_t label = 0; label < scores.size(); ++label) {
    if (label == best || scores[label] >= 0.5F) labels.push_back(label);
  }
  std::ranges::sort(labels, {},
                    [&](std::size_t label) { return std::pair(-scores[label], label); });
  return labels;
}

void LabelSpace::normalise(std::span<float> logits) const {
  if (is_exclusive) {
    softmax(logits);
    return;
  }
  for (float& logit : logits) logit = 1 / (1 + std::exp(-logit));
}

LabelSpace::Choice LabelSpace::choose(std::span<const float> scores, float sure_threshold) const {
  if (parents.empty()) {
    const auto best = std::ranges::max_element(scores);
    return {static_cast<std::size_t>(best - scores.begin()), *best};
  }
  std::vector<float> totals(scores.begin(), scores.end());
  for (std::size_t label = totals.size(); label-- > 0;) {
    if (const auto parent = parents[label]) {
      float& total = totals[*parent];
      total = is_exclusive ? total + totals[label] : std::max(total, totals[label]);
    }
  }
  const auto best_child_of = [&](std::optional<std::size_t> parent) {
    Choice best{.score = -1};
    for (std::size_t label = 0; label < totals.size(); ++label) {
      if (parents[label] == parent && totals[label] > best.score) best = {label, totals[label]};
    }
    return best;
  };
  Choice choice = best_child_of(std::nullopt);
  for (Choice child; (child = best_child_of(choice.label)).score >= sure_threshold;) choice = child;
  return choice;
}

}  // namespace webkind
