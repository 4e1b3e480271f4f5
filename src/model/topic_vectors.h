#pragma once

#include <vector>

#include "model/safetensors.h"
#include "nn/matrix.h"
#include "webkind/options.h"

namespace webkind {

/// The shipped word vectors whose mean over a text lies near the name of that text's category,
/// with what else it takes to make a model from names.
class TopicVectors {
 public:
  /// The scaling was fitted across many sets of labels, since names come without rows to validate
  /// on.
  struct Scaling {
    /// A label's logit is this many times the cosine.
    float sharpness = 0;
    /// Other's logit is its bias, and this share of the background's log-sum-exp.
    float background_share = 0;
    float other_bias = 0;
    float sure_threshold = 0;
  };

  /// Throws Error where the file is missing or damaged.
  static TopicVectors shipped();

  /// Gives the vocabulary and the table, under the names that they have in a model.
  [[nodiscard]] Tensors network_tensors() const;

  /// Embeddings of a few thousand texts of the web, and of their clusters.
  [[nodiscard]] Matrix sample() const;
  [[nodiscard]] Matrix topics() const;

  [[nodiscard]] std::size_t dimensions() const;
  [[nodiscard]] Scaling scaling() const;
  [[nodiscard]] std::vector<Category> iab() const;

 private:
  explicit TopicVectors(const Archive& archive) : archive_(&archive) {}

  const Archive* archive_;
};

}  // namespace webkind
