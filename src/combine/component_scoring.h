#pragma once

#include <vector>

#include "combine/combiner.h"
#include "combine/page_document.h"
#include "combine/weigher.h"
#include "predict/predictor.h"

namespace webkind {

struct CombinerOptions {
  Strategy strategy = Strategy::whole;
  std::optional<GlobalWeights> global_weights;
  std::optional<float> outlier_z;

  static CombinerOptions of(const ClassifierOptions& all) {
    return {all.strategy, all.global_weights, all.outlier_z};
  }
};

/// The components that have a say in one model's answer, and at the same indices their votes.
struct ComponentVotes {
  std::vector<const PageComponent*> components;
  std::vector<Vote> votes;
};

/// Collects what the models say of the components of one page, which must outlive it.
class ComponentScores {
 public:
  explicit ComponentScores(const PageDocument& page);
  ComponentScores(const ComponentScores&) = delete;
  ComponentScores& operator=(const ComponentScores&) = delete;

  /// Gives the model's prediction to each component that it can read. Where a component has the
  /// prediction of `image_model`, which may be null and must have the same labels, that is its
  /// vote. The votes point into this object.
  ComponentVotes score(const Predictor& model, const Predictor* image_model = nullptr);

  /// Gives what the options' strategy makes of the votes, scaled to add up to one, or nothing
  /// without votes. `weigher` may be null.
  Scores count(ComponentVotes cast, const CombinerOptions& options, const Weigher* weigher);

  /// Gives the components as a record shows them.
  std::vector<Component> take() { return std::move(scored_); }

 private:
  Component& scored(const PageComponent* component);
  void drop_outliers(ComponentVotes& cast, float limit);

  const PageDocument* page_;
  std::vector<Component> scored_;
  std::vector<ImageDocument> documents_;
  DocumentBatch batch_;
};

}  // namespace webkind
