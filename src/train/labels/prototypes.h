#pragma once

#include <memory>

#include "model/topic_vectors.h"
#include "nn/network.h"
#include "text/word_index.h"
#include "train/labels/taxonomy.h"

namespace webkind {

/// What the names of categories say before any row is seen: an embedding for each, among the topic
/// vectors. A text's logit for a category grows with its cosine to that embedding.
struct Prototypes {
  /// `kind` is that of the items. With `has_other` the last label is Other.
  Prototypes(const Taxonomy& taxonomy, Kind kind, bool has_other);

  /// Holds the labels, their ids, whether they form a tree, and the threshold of a sure answer.
  ModelInfo info;
  WordIndex vocabulary;
  float sharpness = 0;
  /// Embedding and bias of each label. An embedding is at unit length, or zero.
  Matrix embeddings;
  std::vector<float> biases;
  /// Names the categories that have no known word.
  std::vector<std::string> unknown;

  /// Tensors of an average network whose output layer is all zeros, so that it gives the embeddings
  /// of items and what the background says for Other.
  Tensors tensors;
  std::unique_ptr<const Network> network;
};

}  // namespace webkind
