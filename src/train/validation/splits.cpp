#include "train/validation/splits.h"

#include <algorithm>
#include <cmath>

#include "train/data/folds.h"
#include "train/data/labelled_items.h"

namespace webkind {
namespace {

constexpr std::size_t rotating_parts = 5;

/// A label that training never saw cannot be predicted, and would only spoil the calibration.
ValidationSplit split_off(const Corpus& corpus, const std::vector<std::size_t>& folds,
                          std::size_t fold) {
  ValidationSplit split;
  std::vector<bool> is_trained(corpus.labels.size());
  for (std::size_t i = 0; i < folds.size(); ++i) {
    if (folds[i] == fold) continue;
    split.training.push_back(&corpus.examples[i]);
    for (const std::uint32_t label : corpus.examples[i].labels) is_trained[label] = true;
  }
  if (std::ranges::count(is_trained, true) < 2) return {};
  const std::vector<float> silence(corpus.labels.size());
  for (std::size_t i = 0; i < folds.size(); ++i) {
    const Example& example = corpus.examples[i];
    if (folds[i] == fold && is_trained[example.labels.front()]) {
      split.held_out.push_back({&example, silence, silence});
    }
  }
  return split;
}

std::vector<ValidationSplit> cut(const Corpus& corpus, std::span<const Sample* const> samples,
                                 const TrainingOptions& options) {
  const bool rotates = options.refit && samples.size() < few_rows;
  const auto wanted = static_cast<std::size_t>(std::lround(1 / options.validation_share));
  const std::size_t parts = std::min(rotates ? rotating_parts : wanted, count_groups(samples));
  const auto folds = assign_folds(samples, parts, options.seed);
  std::vector<ValidationSplit> splits;
  // From the last, which is the least likely to be filled by one large site.
  for (std::size_t fold = parts; fold-- > 0 && (rotates || splits.empty());) {
    ValidationSplit split = split_off(corpus, folds, fold);
    if (!split.held_out.empty()) splits.push_back(std::move(split));
  }
  return splits;
}

}  // namespace

std::vector<ValidationSplit> cut_validation_parts(const Corpus& corpus, const DataOptions& data,
                                                  const TrainingOptions& options) {
  auto splits = cut(corpus, corpus.samples, options);
  if (!splits.empty()) return splits;

  Dataset ungrouped;
  for (std::uint32_t row = 0; row < corpus.samples.size(); ++row) {
    ungrouped.samples.push_back({.labels = corpus.samples[row]->labels, .group = row});
  }
  splits = cut(corpus, ungrouped.all(), options);
  warn(data, splits.empty()
                 ? "too few rows to hold any out, so scores are not calibrated and none is sure"
                 : "too few sites to hold any out, so scores will be too high on other sites");
  return splits;
}

}  // namespace webkind
