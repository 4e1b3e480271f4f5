#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "text/word_index.h"
#include "text/word_marks.h"

namespace webkind {

/// Known words and how common they are: what word splitting and spelling correction go by.
struct Dictionary {
  /// Costs are stored in eighths of a nat, to fit a byte.
  static constexpr int cost_units_per_nat = 8;

  static std::uint8_t cost_of(double share) {
    return static_cast<std::uint8_t>(
        std::clamp(std::round(-std::log(share) * cost_units_per_nat), 0.0, 255.0));
  }

  WordIndex words;
  /// For each word, minus the logarithm of its share of running text.
  std::vector<std::uint8_t> costs;
  WordMarks marks{words};
};

}  // namespace webkind
