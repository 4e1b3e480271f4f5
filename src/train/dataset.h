#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "classify/evidence.h"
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

  [[nodiscard]] std::vector<const Sample*> all() const;
};

Dataset load_dataset(const DataOptions& data);

}  // namespace webkind
