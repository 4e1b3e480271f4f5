#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/module.h"
#include "nn/network.h"
#include "train/learners/embeddings.h"
#include "train/learners/learner.h"

namespace webkind {

enum class Optimizer : std::uint8_t { rmsprop, adamw };

struct NetworkSettings {
  NetworkType type = NetworkType::none;
  Optimizer optimizer = Optimizer::adamw;
  /// Width of the convolution and of each GRU, or of the pooled words.
  std::size_t width = 0;
  std::size_t batch_size = 0;
  double learning_rate = 0;
  double dropout = 0;
  bool tune_vectors = false;
  std::size_t character_rows = 0;
};

/// Vectors from any source are scaled to this, so that one learning rate suits them all.
inline constexpr float mean_vector_length = 4;
/// Adagrad's rate for the vectors of character n-grams.
inline constexpr float character_rate = 0.02F;

/// All that the learner of a network is told.
struct NetworkTask {
  NetworkSettings settings;
  /// The embeddings must outlive the learner.
  const Embeddings* embeddings = nullptr;
  Selection examples;
  std::size_t classes = 0;
  std::uint64_t seed = 0;
  std::size_t threads = 1;
  /// The first epoch starts with one pass over these.
  Selection pretraining;
  /// Says whether any one label of an example is right, rather than all of them at once.
  bool is_exclusive = true;

  /// Gives Adagrad's rate for a word's vector, which is 0 for one that stays as it is.
  [[nodiscard]] float learning_rate_of_word(std::size_t row) const {
    if (!embeddings->is_pretrained[row]) return 0.06F;
    return settings.tune_vectors ? 0.02F : 0;
  }
};

/// An image, and the words of one of its captions as rows of the vocabulary.
struct CaptionExample {
  const std::vector<float>* features = nullptr;
  std::vector<std::uint32_t> words;
};

struct CaptionTask {
  NetworkSettings settings;
  /// Vocabulary size, with the rows for unknown words and for a caption's start and end.
  std::size_t rows = 0;
  std::vector<CaptionExample> training;
  std::vector<CaptionExample> held_out;
  std::uint64_t seed = 0;
  std::size_t threads = 1;
};

/// A page's components: a row of `cues` and of `scores` for each.
struct WeighingExample {
  Matrix cues;
  Matrix scores;
  std::vector<float> is_image;
  /// 1 for each right label, else 0.
  std::vector<float> is_right;
};

struct WeighingTask {
  NetworkSettings settings;
  std::vector<const WeighingExample*> training;
  std::vector<const WeighingExample*> held_out;
  std::uint64_t seed = 0;
  std::size_t threads = 1;
};

/// Lists the functions of the libtorch module.
struct TorchModule {
  static constexpr ModuleName name{"torch", "training this network", "torch==2.8.0"};

  std::unique_ptr<Learner> (*make_network_learner)(const NetworkTask&);
  std::unique_ptr<LossLearner> (*make_caption_learner)(const CaptionTask&);
  std::unique_ptr<LossLearner> (*make_weighing_learner)(const WeighingTask&);
};

/// Loads the module on the first call. Throws Error where it is missing.
const TorchModule& torch_module();

/// Only the papers' networks and those of images do.
constexpr bool trains_on_libtorch(NetworkType type) {
  return type != NetworkType::average && type != NetworkType::pooled;
}

std::unique_ptr<Learner> make_network_learner(const NetworkTask& task);

}  // namespace webkind
