#pragma once

#include "model/known_sites.h"
#include "model/own_sites.h"
#include "predict/predictor.h"
#include "webkind/options.h"

namespace webkind {

/// All that is known of sites before any is guessed. Threads share it.
struct SiteKnowledge {
  std::vector<OwnSites> own;
  /// It is null where the shipped tables are not to be used.
  std::shared_ptr<const KnownSites> shipped;

  /// Reads what the options name, and warns of labels that none of `models` has.
  static std::shared_ptr<const SiteKnowledge> load(const ClassifierOptions& options,
                                                   const Predictors& models);
};

/// Answers for known sites in the labels of a URL model, and leaves the others open.
class SiteLookup final : public Predictor {
 public:
  SiteLookup(const Predictor& model, std::shared_ptr<const SiteKnowledge> knowledge);

  void answer(DocumentBatch& documents, std::span<Answer> answers) const override;

 private:
  /// The model's label, if any, for each label of a table.
  using LabelMap = std::vector<std::optional<std::size_t>>;

  /// Returns true where the user's entry replaces that of the shipped tables.
  bool answer_from_own(const Url& url, Answer& answer) const;
  void answer_from_shipped(const KnownSite& site, Answer& answer) const;
  void add_label(std::size_t label, float score, Answer& answer) const;

  std::shared_ptr<const SiteKnowledge> knowledge_;
  std::vector<LabelMap> own_labels_;
  LabelMap shipped_labels_;
  std::vector<float> priors_;
};

}  // namespace webkind
