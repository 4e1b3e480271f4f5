#include "classify/component_scoring.h"

#include <numeric>

#include "classify/combiner.h"

namespace webkind {

Scores score_components(const Scorer& model, const ClassifierOptions& options,
                        std::vector<Component>& components) {
  std::vector<Evidence> texts(components.size());
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i].passages.push_back({components[i].text});
  const std::vector<Scores> scores = model.score(texts);
  std::vector<Vote> votes;
  std::vector<Component*> voters;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i].empty()) continue;
    components[i].predictions.push_back(model.predict(scores[i]));
    votes.push_back({components[i].type == ComponentType::image, components[i].weight, scores[i]});
    voters.push_back(&components[i]);
  }
  if (votes.empty() || options.strategy == Strategy::whole) return {};

  std::vector<Vote> kept;
  const auto outliers = options.outlier_z ? find_outliers(votes, *options.outlier_z)
                                          : std::vector<bool>(votes.size());
  for (std::size_t i = 0; i < votes.size(); ++i) {
    if (outliers[i]) {
      voters[i]->is_outlier = true;
    } else {
      kept.push_back(votes[i]);
    }
  }
  Scores total =
      combine(kept, options.strategy, options.global_weights.value_or(weights_by_count(kept)));
  const float sum = std::reduce(total.begin(), total.end());
  if (sum <= 0) return {};
  for (float& score : total) score /= sum;
  return total;
}

}  // namespace webkind
