#include "combine/component_scoring.h"

#include <algorithm>

#include "combine/scores.h"

namespace webkind {
namespace {

const Prediction* prediction_of(const Predictor* model, const Component& component) {
  if (model == nullptr) return nullptr;
  const auto found = std::ranges::find(component.predictions, model->info(), &Prediction::model);
  return found == component.predictions.end() ? nullptr : &*found;
}

/// A paragraph is read as an image would be that has a text and no pixels.
std::vector<ImageDocument> documents_of(const PageDocument& page) {
  std::vector<ImageDocument> documents(page.components.size());
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const PageComponent& component = page.components[i];
    documents[i].passages = {{component.text}, {component.caption}};
    documents[i].language = page.language;
    documents[i].features = component.features;
  }
  return documents;
}

}  // namespace

ComponentScores::ComponentScores(const PageDocument& page)
    : page_(&page),
      scored_(page.components.begin(), page.components.end()),
      documents_(documents_of(page)),
      batch_(DocumentBatch::of(documents_)) {}

Component& ComponentScores::scored(const PageComponent* component) {
  return scored_[static_cast<std::size_t>(component - page_->components.data())];
}

ComponentVotes ComponentScores::score(const Predictor& model, const Predictor* image_model) {
  std::vector<Answer> answers = model.answer_all(batch_);
  ComponentVotes cast;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    Component& component = scored_[i];
    if (answers[i].is_given())
      component.predictions.push_back(model.predict(std::move(answers[i])));
    const Prediction* vote = prediction_of(image_model, component);
    if (vote == nullptr) vote = prediction_of(&model, component);
    if (vote == nullptr) continue;
    cast.components.push_back(&page_->components[i]);
    cast.votes.push_back({component.type == ComponentType::image, component.weight, vote->scores});
  }
  return cast;
}

void ComponentScores::drop_outliers(ComponentVotes& cast, float limit) {
  const std::vector<bool> outliers = find_outliers(cast.votes, limit);
  ComponentVotes kept;
  for (std::size_t i = 0; i < outliers.size(); ++i) {
    if (outliers[i]) {
      scored(cast.components[i]).is_outlier = true;
    } else {
      kept.components.push_back(cast.components[i]);
      kept.votes.push_back(cast.votes[i]);
    }
  }
  cast = std::move(kept);
}

Scores ComponentScores::count(ComponentVotes cast, const CombinerOptions& options,
                              const Weigher* weigher) {
  if (cast.votes.empty()) return {};
  if (options.outlier_z) drop_outliers(cast, *options.outlier_z);
  const GlobalWeights weights = weigher == nullptr ? weights_by_count(cast.votes)
                                                   : weigher->weigh(cast.components, cast.votes);
  for (std::size_t i = 0; i < cast.votes.size(); ++i)
    scored(cast.components[i]).weight = cast.votes[i].weight;
  Scores total = combine(cast.votes, options.strategy, options.global_weights.value_or(weights));
  if (std::ranges::max(total) <= 0) return {};
  normalise_scores(total);
  return total;
}

}  // namespace webkind
