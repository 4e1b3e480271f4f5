#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/fasttext_file.h"
#include "predict/fasttext_vectors.h"
#include "text/word_index.h"

namespace webkind {

/// FNV-1a, except that fastText extends the sign of each byte.
struct FastTextHash {
  constexpr void add(char byte) {
    value = (value ^ static_cast<std::uint32_t>(static_cast<std::int8_t>(byte))) * 16777619U;
  }

  std::uint32_t value = 2166136261U;
};

/// Finds the rows of a text's words, subwords and word n-grams, as fastText does for one line.
class FastTextDictionary {
 public:
  explicit FastTextDictionary(const FastTextFile& file);

  /// Adds the text's rows to `total` in fastText's order, and gives their number. A line break
  /// counts as a space.
  [[nodiscard]] std::size_t add_rows(std::string_view text, const FastTextVectors& vectors,
                                     std::span<float> total) const;

 private:
  class Sum;
  struct Word;

  /// Says which of 32 buckets pruning has left, and how many of those before them.
  struct BucketGroup {
    std::uint32_t kept = 0;
    std::uint32_t kept_before = 0;
  };

  /// Gives the next word at or after `position`, or else the word that ends a line.
  static Word next_word(std::string_view text, std::size_t& position);
  /// Returns false for a label, which is no word of the text.
  bool add_word(const Word& word, Sum& sum) const;
  void add_subwords(std::string_view word, Sum& sum) const;
  void add_word_ngrams(const std::vector<std::int32_t>& hashes, Sum& sum) const;

  /// Numbers the words, and after them the labels.
  WordIndex entries_;
  std::uint32_t words_;
  std::uint32_t buckets_;
  std::size_t word_ngrams_;
  std::size_t shortest_subword_;
  std::size_t longest_subword_;
  /// Both are empty unless the model was pruned. The rows are in the order of their buckets.
  std::vector<BucketGroup> groups_;
  std::vector<std::uint32_t> kept_rows_;
};

}  // namespace webkind
