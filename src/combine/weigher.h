#pragma once

#include <span>
#include <string_view>

#include "combine/combiner.h"
#include "combine/page_components.h"
#include "model/safetensors.h"
#include "nn/layers.h"
#include "predict/loaded_model.h"

namespace webkind {

/// The small network of the pages paper's future work, which gives local and global weights.
class Weigher final : public LoadedModel {
 public:
  static constexpr std::string_view architecture = "weights";

  explicit Weigher(const Archive& archive);

  /// Gives the network's input: a row for each component, with its cues and how decided its vote
  /// is.
  static Matrix inputs_of(std::span<const PageComponent* const> components,
                          std::span<const Vote> votes);

  /// Sets the votes' weights, at a mean of 1, and returns the global ones.
  [[nodiscard]] GlobalWeights weigh(std::span<const PageComponent* const> components,
                                    std::span<Vote> votes) const;

 private:
  Dense hidden_;
  Dense local_;
  Dense global_;
};

}  // namespace webkind
