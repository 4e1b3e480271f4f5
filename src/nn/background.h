#pragma once

#include <algorithm>
#include <cmath>

#include "nn/layers.h"

namespace webkind {

/// The topics of the web that are none of a model's categories. The nearer a text lies to one of
/// them, the more it speaks for the last label, which is Other.
class Background {
 public:
  Background(const Tensors& tensors, std::size_t dimensions)
      : topics_(tensors, "network.background", dimensions, any_size),
        share_(require<float>(tensors, "network.background.share", {1}).values<float>()[0]) {}

  void add_to_last(const Matrix& embeddings, Matrix& logits) const {
    const Matrix of_topics = topics_.apply(embeddings);
    for (std::size_t i = 0; i < logits.rows(); ++i) {
      const float largest = std::ranges::max(of_topics[i]);
      float total = 0;
      for (const float logit : of_topics[i]) total += std::exp(logit - largest);
      logits[i].back() += share_ * (largest + std::log(total));
    }
  }

 private:
  Dense topics_;
  float share_;
};

}  // namespace webkind
