#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "nn/input.h"
#include "nn/tensor.h"
#include "text/hash_index.h"
#include "text/word_key.h"

namespace webkind {

/// The words of a network's table. One look-up gives what both parts of a model need of a word: its
/// row, and its hash as a feature of the linear part.
class Vocabulary {
 public:
  /// `lines` holds each word followed by a newline.
  explicit Vocabulary(std::string_view lines = {});

  /// Indexes a model's words, only once for all models that have the shipped vectors.
  static std::shared_ptr<const Vocabulary> of(const Tensors& tensors);

  [[nodiscard]] std::size_t size() const { return features_.size(); }

  /// Gives `size()` for an unknown word.
  [[nodiscard]] std::uint32_t row_of(WordKey key) const {
    return std::min(index_.number_of(key), static_cast<std::uint32_t>(size()));
  }
  /// Does so for many words, and prefetches their features.
  void find_rows(std::span<const WordKey> keys, WeightedRow* rows) const;
  void prefetch(WordKey key) const { index_.prefetch(key); }

  [[nodiscard]] std::uint32_t feature_of(std::uint32_t row) const { return features_[row]; }

 private:
  Vocabulary(std::string_view lines, const std::vector<std::uint32_t>& starts);

  HashIndex index_;
  std::vector<std::uint32_t> features_;
};

}  // namespace webkind
