#include "combine/combiner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/strings.h"
#include "base/utf8.h"
#include "nn/layers.h"
#include "text/preprocessor.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Gives stems between spaces, as in " sport new ", so that "Sports" is found in "sport, news" and
/// "Art" is not found in "party".
std::string stems_of(std::string_view text) {
  WordList words;
  Preprocessor({.stem = true}, nullptr).append_words(fold(text), SIZE_MAX, words);
  std::string stems = " ";
  for (const std::string_view word : words) stems.append(word) += ' ';
  return stems;
}

}  // namespace

GlobalWeights weights_by_count(std::span<const Vote> votes) {
  const float images = static_cast<float>(std::ranges::count_if(votes, &Vote::is_image)) /
                       static_cast<float>(votes.size());
  return {.image = images, .text = 1 - images};
}

std::vector<float> combine(std::span<const Vote> votes, Strategy strategy, GlobalWeights weights) {
  if (strategy == Strategy::local) weights = {1, 1};
  std::vector<float> total(votes.front().scores.size());
  for (const bool of_images : {true, false}) {
    // The softmax of no votes would give every class a share.
    if (std::ranges::find(votes, of_images, &Vote::is_image) == votes.end()) continue;
    std::vector<float> sum(total.size());
    for (const Vote& vote : votes) {
      if (vote.is_image != of_images) continue;
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += vote.weight * vote.scores[i];
    }
    if (strategy == Strategy::softmax) softmax(sum);
    for (std::size_t i = 0; i < sum.size(); ++i)
      total[i] += (of_images ? weights.image : weights.text) * sum[i];
  }
  return total;
}

std::vector<float> mean_scores(std::span<const Vote> votes) {
  std::vector<float> mean(votes.front().scores.size());
  for (const Vote& vote : votes) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] += vote.scores[i] / static_cast<float>(votes.size());
  }
  return mean;
}

std::vector<bool> find_outliers(std::span<const Vote> votes, float limit) {
  const auto count = static_cast<float>(votes.size());
  const std::vector<float> centre = mean_scores(votes);
  std::vector<float> distances;
  for (const Vote& vote : votes) {
    float squares = 0;
    for (std::size_t i = 0; i < centre.size(); ++i)
      squares += (vote.scores[i] - centre[i]) * (vote.scores[i] - centre[i]);
    distances.push_back(std::sqrt(squares));
  }
  const float mean = std::reduce(distances.begin(), distances.end()) / count;
  float variance = 1e-8F;
  for (const float distance : distances) variance += (distance - mean) * (distance - mean) / count;
  std::vector<bool> outliers;
  outliers.reserve(distances.size());
  for (const float distance : distances)
    outliers.push_back(distance - mean > limit * std::sqrt(variance));
  return outliers;
}

bool is_keyword(std::string_view label, std::string_view keywords) {
  constexpr std::size_t keyword_characters = 10000;
  return !keywords.empty() &&
         contains(stems_of(first_characters(keywords, keyword_characters)), stems_of(label));
}

std::vector<std::string> best_labels(const Prediction& prediction, std::size_t count,
                                     std::string_view keywords) {
  std::vector<std::size_t> order(prediction.scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return prediction.scores[i]; });
  std::vector<std::string> labels;
  for (const std::size_t i : order) {
    if (labels.size() == count) break;
    const std::string& label = prediction.model->labels[i];
    if (!is_keyword(label, keywords)) labels.push_back(label);
  }
  return labels;
}

}  // namespace webkind
