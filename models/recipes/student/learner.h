#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "nn/ngram_network.h"
#include "train/learners/trainable_layer.h"

namespace webkind::student {

/// Trains an NgramNetwork. Here an offset's row is the sum of those of all n-grams that start
/// there, so that a rare n-gram need only correct its prefixes.
class Learner {
 public:
  /// `ngrams` come in the order of their claims to one of the slots.
  Learner(std::vector<Ngram> ngrams, std::size_t slots, std::size_t classes);

  /// Takes a step towards these probabilities, at this share of the full rate.
  void learn(const NgramTexts& texts, const Matrix& targets, float pace);
  /// Keeps the n-grams that have added most to the texts so far.
  void prune(std::size_t slots);
  void store(Tensors& tensors) const;

 private:
  static constexpr std::size_t width = NgramNetwork::width;
  using Values = std::array<float, width>;
  using Offsets = std::array<std::uint32_t, width>;

  struct alignas(64) Row {
    Values values{};
  };
  struct History {
    /// The sum of the squared gradients, by which Adagrad slows a row down.
    float squares = 0;
    std::uint32_t uses = 0;
  };

  [[gnu::always_inline]] void prefetch(std::uint32_t slot) const {
    __builtin_prefetch(&rows_[slot].values.front());
    __builtin_prefetch(&rows_[slot].values.back());
    __builtin_prefetch(&histories_[slot]);
  }
  void look_up(const NgramTexts& texts);
  [[nodiscard]] Values row_at(std::size_t offset) const;
  [[nodiscard]] Matrix pool(const NgramTexts& texts);
  void update_rows_at(std::size_t offset, Values gradient, float rate);
  void update_rows(const NgramTexts& texts, const Matrix& by_pooled, float rate);

  std::vector<Ngram> ngrams_;
  NgramIndex index_;
  std::vector<Row> rows_;
  std::vector<History> histories_;
  TrainableLayer hidden_;
  TrainableLayer output_;

  /// For the batch: the slots of all offsets, where each offset's start, and for each text and
  /// column the offset that had the largest value.
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> starts_;
  std::vector<Offsets> largest_at_;
};

}  // namespace webkind::student
