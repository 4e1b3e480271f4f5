#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "nn/network.h"
#include "train/embeddings.h"
#include "train/learner.h"

namespace webkind {

enum class Optimizer : std::uint8_t { rmsprop, adamw };

struct NetworkSettings {
  NetworkType type = NetworkType::none;
  Optimizer optimizer = Optimizer::adamw;
  /// Of the convolution and of each GRU, or of the pooled words.
  std::size_t width = 0;
  std::size_t batch_size = 0;
  double learning_rate = 0;
  double dropout = 0;
  bool tune_vectors = false;
  std::size_t character_rows = 0;
};

/// All that the libtorch module is told.
struct NetworkTask {
  NetworkSettings settings;
  /// It must outlive the learner.
  const Embeddings* embeddings = nullptr;
  Selection examples;
  std::size_t classes = 0;
  std::uint64_t seed = 0;
  std::size_t threads = 1;
  /// The first epoch starts with one pass over these.
  Selection pretraining;
};

/// Loads the libtorch module on the first call. Throws Error where it is missing.
std::unique_ptr<Learner> make_network_learner(const NetworkTask& task);

/// The module's one entry. The caller owns the learner.
extern "C" Learner* webkind_new_network_learner(const NetworkTask& task);

}  // namespace webkind
