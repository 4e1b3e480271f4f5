#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nn/layers.h"
#include "nn/ngram_index.h"

namespace webkind {

/// Short texts in two parts each, such as the hosts and paths of URLs, as their byte n-grams.
class NgramTexts {
 public:
  /// A longer part is cut, so that no sum of its rows overflows 16 bits.
  static constexpr std::size_t most_of_part = 255;

  void clear();
  /// The first part has the n-grams that start before `boundary`. None starts at a space.
  void add(std::string_view text, std::size_t boundary);

  [[nodiscard]] std::size_t size() const { return bounds_.size() / 2; }
  /// Gives the eight bytes from each offset of a part, with zeros past the text's end.
  [[nodiscard]] std::span<const Ngram> part(std::size_t text, std::size_t part) const {
    const std::size_t index = (2 * text) + part;
    return std::span(ngrams_).subspan(bounds_[index], bounds_[index + 1] - bounds_[index]);
  }
  /// The factor for a text's sums, which makes those of long and short texts alike in size.
  [[nodiscard]] float scale(std::size_t text) const {
    return 1 / std::sqrt(static_cast<float>(bounds_[(2 * text) + 2] - bounds_[2 * text] + 1));
  }

 private:
  std::vector<Ngram> ngrams_;
  std::vector<std::size_t> bounds_{0};
  std::string padded_;
};

/// Classifies short texts at the cost of one table row for each byte. That is the row of the
/// longest n-gram that starts there, into which training has added those of its prefixes. Each
/// part's sum of rows and the largest values of all go through one hidden layer.
class NgramNetwork {
 public:
  static constexpr std::size_t width = 32;
  static constexpr std::size_t pooled_width = 3 * width;

  NgramNetwork(const Tensors& tensors, std::size_t classes);

  /// Stores the index, and a row for each of its slots.
  static void store(const NgramIndex& index, const Matrix& rows, Tensors& tensors);

  /// The result lasts until the thread's next call.
  [[nodiscard]] const Matrix& logits(const NgramTexts& texts) const;

 private:
  struct Rows {
    std::array<const std::int8_t*, 2 * NgramTexts::most_of_part> rows;
    std::array<std::size_t, 2> counts;
  };

  /// Finds a text's rows, and prefetches them.
  void look_up(const NgramTexts& texts, std::size_t text, Rows& found) const;
  void pool(const Rows& found, float scale, std::span<float> pooled) const;

  NgramIndex index_;
  /// Has one more row, of zeros, for the offsets at which no known n-gram starts.
  Tensor rows_;
  Tensor steps_;
  Dense hidden_;
  Dense output_;
};

}  // namespace webkind
