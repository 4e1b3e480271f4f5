#include "train/random_picks.h"

#include <algorithm>
#include <utility>

#include "eval/sheet_estimate.h"
#include "predict/trained_predictor.h"
#include "train/cross_validation.h"
#include "train/trainer.h"
#include "webkind/error.h"

namespace webkind {

std::vector<std::size_t> random_picks_among(std::span<const Item> items) {
  std::vector<std::size_t> picks;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].is_random_pick) picks.push_back(i);
  }
  return picks;
}

std::optional<SheetEstimate> estimate_by_unseen(std::span<const std::size_t> picks,
                                                std::span<const Outcome> outcomes) {
  std::vector<Outcome> sample;
  for (const std::size_t i : picks) {
    const auto& prediction = sample.emplace_back(outcomes[i]).prediction;
    if (prediction && prediction->is_own_label) return std::nullopt;
  }
  return estimate_sheet(sample);
}

// Rows are held out one by one and not by site, since the sheet's other rows share sites with the
// labelled ones too.
std::optional<SheetEstimate> estimate_by_random_picks(const Dataset& dataset, DataOptions data,
                                                      TrainingOptions options) try {
  constexpr std::size_t most_folds = 5;
  const std::vector<std::size_t> picks = random_picks_among(dataset.items);
  if (picks.empty()) return std::nullopt;
  // A fold should cost its model no more than a tenth of the rows.
  const std::size_t folds =
      std::min({(10 * picks.size() / dataset.samples.size()) + 1, most_folds, picks.size()});
  data.on_warning = nullptr;
  options.on_progress = nullptr;
  std::vector<Outcome> outcomes;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::vector<const Sample*> training = dataset.all();
    std::vector<const Sample*> held_out;
    for (std::size_t i = fold; i < picks.size(); i += folds)
      held_out.push_back(std::exchange(training[picks[i]], nullptr));
    std::erase(training, nullptr);
    const TrainedPredictor model(train_model(dataset, training, data, options).archive);
    for (const Sample* sample : held_out) outcomes.push_back(outcome_of_sample(model, *sample));
  }
  return estimate_sheet(outcomes);
} catch (const Error&) {
  // So few rows are left beside a fold that they make no model.
  return std::nullopt;
}

}  // namespace webkind
