#pragma once

#include <optional>

#include "nn/layers.h"

namespace webkind {

/// Detects a text that is unlike all that a model was trained on. Each label has the mean embedding
/// of its texts' word vectors. A text is novel where it lies further from its label's mean than
/// nearly all training texts of its length do, since a short text lies further from any mean than a
/// long one.
class Novelty {
 public:
  struct Text {
    std::size_t label = 0;
    std::size_t words = 0;
  };

  /// Gives nothing for a model that was stored without it.
  static std::optional<Novelty> read(const Tensors& tensors, std::size_t classes);
  /// `embeddings` has a row for each of `texts`.
  static void store(const Matrix& embeddings, std::span<const Text> texts, std::size_t classes,
                    Tensors& tensors);

  [[nodiscard]] bool is_novel(std::span<const float> embedding, Text text) const;

 private:
  Tensor means_;
  Tensor least_cosines_;
};

}  // namespace webkind
