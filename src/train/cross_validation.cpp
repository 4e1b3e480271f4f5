#include "train/cross_validation.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/option_names.h"
#include "eval/metrics.h"
#include "predict/trained_predictor.h"
#include "train/data/folds.h"
#include "train/trainer.h"

namespace webkind {
namespace {

TrainingOptions options_for_fold(TrainingOptions options, std::size_t fold, std::size_t folds) {
  if (!options.on_progress) return options;
  options.on_progress = [=, report = options.on_progress](TrainingProgress progress) {
    progress.stage = fmt::format("fold {} of {}: {}", fold + 1, folds, progress.stage);
    progress.overall =
        (static_cast<double>(fold) + progress.overall.value_or(0)) / static_cast<double>(folds);
    report(progress);
  };
  return options;
}

}  // namespace

Outcome outcome_of_sample(const Predictor& model, const Sample& sample) {
  // A row with nothing to read has no document.
  Answer answer = sample.document ? model.answer_one(*sample.document) : Answer();
  Outcome outcome{.labels = sample.labels};
  if (answer.is_given()) outcome.prediction = model.predict(std::move(answer));
  return outcome;
}

std::vector<Outcome> outcomes_by_folds(const Dataset& dataset, std::size_t folds,
                                       const DataOptions& data, const TrainingOptions& options) {
  const std::vector<const Sample*> samples = dataset.all();
  if (const std::size_t groups = count_groups(samples); groups < folds) {
    fail_in(data.path, fmt::format("{} folds need as many sites or groups, and there are {}; ",
                                   folds, groups) +
                           with_options("see `group_by`"));
  }
  const auto assigned = assign_folds(samples, folds, options.seed);
  std::vector<Outcome> outcomes(samples.size());
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::vector<const Sample*> training;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (assigned[i] != fold) training.push_back(samples[i]);
    }
    const TrainedPredictor model(
        train_model(dataset, training, data, options_for_fold(options, fold, folds)).archive);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (assigned[i] == fold) outcomes[i] = outcome_of_sample(model, *samples[i]);
    }
  }
  return outcomes;
}

}  // namespace webkind
