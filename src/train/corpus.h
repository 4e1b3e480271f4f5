#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/description.h"
#include "train/dataset.h"
#include "train/embeddings.h"
#include "train/learner.h"
#include "train/settings.h"

namespace webkind {

/// Samples turned into numbers, with all that the turning depends on.
struct Corpus {
  /// In alphabetical order.
  std::vector<std::string> labels;
  Settings settings;
  /// Null where no step needs it.
  std::shared_ptr<const Dictionary> dictionary;
  /// Empty where there is no network.
  Embeddings embeddings;
  /// The samples that have words, and an example for each.
  std::vector<const Sample*> samples;
  std::vector<Example> examples;

  /// Each label's share of the examples' weight.
  [[nodiscard]] std::vector<float> label_shares() const;
};

/// Throws Error unless the samples with words have at least two labels.
Corpus build_corpus(Kind kind, std::vector<const Sample*> samples, const DataOptions& data,
                    const TrainingOptions& options);

}  // namespace webkind
