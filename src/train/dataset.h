#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "classify/evidence.h"
#include "train/labelled_items.h"
#include "webkind/options.h"

namespace webkind {

struct Sample {
  /// Empty where the item was bad or blank.
  Evidence evidence;
  std::vector<std::string> labels;
  /// Samples of one group, such as a site, stay on one side of every split.
  std::uint32_t group = 0;
};

/// Labelled items, read and parsed.
struct Dataset {
  Kind kind = Kind::url;
  std::vector<Sample> samples;
  /// How many name a file that could not be read.
  std::size_t unreadable = 0;
  /// Of images: the name of what made their features.
  std::string encoder;

  [[nodiscard]] std::vector<const Sample*> all() const;
};

using ProgressReport = std::function<void(const TrainingProgress&)>;

/// Only images take long enough for `on_progress` to be told of them.
Dataset gather_dataset(LabelledItems labelled, const DataOptions& data,
                       const ProgressReport& on_progress);

inline Dataset load_dataset(const DataOptions& data, const ProgressReport& on_progress = {}) {
  return gather_dataset(read_labelled_items(data), data, on_progress);
}

}  // namespace webkind
