#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace webkind {

struct WeightedRow {
  std::uint32_t row = 0;
  float weight = 1;
};

/// Adds up the weights of equal rows, each into the first of them. Those move to the front, and it
/// gives their number.
[[nodiscard]] std::size_t merge_to_front(std::span<WeightedRow> rows);

inline void merge_equal_rows(std::vector<WeightedRow>& rows) { rows.resize(merge_to_front(rows)); }

/// One item as numbers: all that the parts of a model see of it.
struct Input {
  /// For the linear part: hashed n-grams, as rows of its weights.
  std::vector<WeightedRow> features;

  /// The network reads these rows of its table. A word is the sum of its own row and, with
  /// character embeddings, those of its n-grams.
  std::vector<WeightedRow> rows;
  /// Offsets in `rows` where the words end. There is at least one word.
  std::vector<std::uint32_t> word_ends;
  /// Each word counts this much in an average. Without weights, all count alike.
  std::vector<float> word_weights;
  /// Scales the network's logits down for a text whose words it mostly does not know.
  float familiarity = 1;

  /// An image has its encoder's features here, instead of all the above.
  std::vector<float> image_features;

  /// Empties it and keeps its memory.
  void clear() {
    features.clear();
    rows.clear();
    word_ends.clear();
    word_weights.clear();
    familiarity = 1;
    image_features.clear();
  }

  [[nodiscard]] std::size_t length() const { return word_ends.size(); }

  [[nodiscard]] float word_weight(std::size_t position) const {
    return word_weights.empty() ? 1 : word_weights[position];
  }

  [[nodiscard]] std::span<const WeightedRow> word(std::size_t position) const {
    const std::uint32_t start = position == 0 ? 0 : word_ends[position - 1];
    return std::span(rows).subspan(start, word_ends[position] - start);
  }
};

}  // namespace webkind
