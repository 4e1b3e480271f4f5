#pragma once

#include <span>
#include <string_view>

#include "classify/combiner.h"
#include "classify/page_components.h"
#include "nn/layers.h"

namespace webkind {

/// The small network of the pages paper's future work, which gives local and global weights.
class Weigher {
 public:
  static constexpr std::string_view architecture = "weights";

  explicit Weigher(const Tensors& tensors);

  /// What it reads: a row for each component, with its cues and how decided its vote is.
  static Matrix inputs_of(std::span<PageComponent* const> components, std::span<const Vote> votes);

  /// Sets the votes' weights, at a mean of 1, and returns the global ones.
  [[nodiscard]] GlobalWeights weigh(std::span<PageComponent* const> components,
                                    std::span<Vote> votes) const;

 private:
  Dense hidden_;
  Dense local_;
  Dense global_;
};

}  // namespace webkind
