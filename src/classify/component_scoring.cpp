#include "classify/component_scoring.h"

#include <algorithm>
#include <numeric>

namespace webkind {
namespace {

const Prediction* prediction_of(const Scorer* model, const Component& component) {
  if (model == nullptr) return nullptr;
  const auto found = std::ranges::find(component.predictions, model->info(), &Prediction::model);
  return found == component.predictions.end() ? nullptr : &*found;
}

void drop_outliers(Ballot& ballot, float limit) {
  const std::vector<bool> outliers = find_outliers(ballot.votes, limit);
  Ballot kept;
  for (std::size_t i = 0; i < outliers.size(); ++i) {
    if (outliers[i]) {
      ballot.voters[i]->is_outlier = true;
    } else {
      kept.voters.push_back(ballot.voters[i]);
      kept.votes.push_back(ballot.votes[i]);
    }
  }
  ballot = std::move(kept);
}

}  // namespace

Ballot score_components(const Scorer& model, const Scorer* image_model, Evidence& page) {
  std::vector<PageComponent>& components = page.components;
  std::vector<Evidence> parts;
  parts.reserve(components.size());
  for (const PageComponent& component : components) {
    parts.push_back({.passages = {{component.text}, {component.caption}},
                     .language = page.language,
                     .image_features = component.features});
  }
  std::vector<Scores> scores = model.score(parts);
  Ballot ballot;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    PageComponent& component = components[i];
    if (!scores[i].empty()) component.predictions.push_back(model.predict(std::move(scores[i])));
    const Prediction* vote = prediction_of(image_model, component);
    if (vote == nullptr) vote = prediction_of(&model, component);
    if (vote == nullptr) continue;
    ballot.voters.push_back(&component);
    ballot.votes.push_back(
        {component.type == ComponentType::image, component.weight, vote->scores});
  }
  return ballot;
}

Scores count_votes(Ballot ballot, const ClassifierOptions& options, const Weigher* weigher) {
  if (ballot.votes.empty()) return {};
  if (options.outlier_z) drop_outliers(ballot, *options.outlier_z);
  const GlobalWeights weights = weigher == nullptr ? weights_by_count(ballot.votes)
                                                   : weigher->weigh(ballot.voters, ballot.votes);
  for (std::size_t i = 0; i < ballot.votes.size(); ++i)
    ballot.voters[i]->weight = ballot.votes[i].weight;
  Scores total = combine(ballot.votes, options.strategy, options.global_weights.value_or(weights));
  const float sum = std::reduce(total.begin(), total.end());
  if (sum <= 0) return {};
  for (float& score : total) score /= sum;
  return total;
}

}  // namespace webkind
