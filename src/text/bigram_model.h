#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "webkind/options.h"

namespace webkind {

using Sentence = std::span<const std::string>;

/// The probability of a word after another (the forms paper, section II.A).
class BigramModel {
 public:
  /// Words are numbered from 0. The last number stands for all that the sentences lack.
  using Word = std::uint32_t;

  explicit BigramModel(std::span<const Sentence> sentences);

  /// Counts the words, with one more for all unknown words.
  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] Word number_of(const std::string& word) const;
  [[nodiscard]] const std::string& spelling(Word word) const { return words_[word].spelling; }
  /// The words that were seen after `previous`, and how often.
  [[nodiscard]] const std::map<Word, std::size_t>& followers(Word previous) const {
    return words_[previous].followers;
  }

  /// P(next given previous), which adds up to one over all `next`.
  [[nodiscard]] double probability(Word previous, Word next, Smoothing smoothing) const;
  /// The paper's equation 15, over all pairs of neighbours; 1 where there are none.
  [[nodiscard]] double perplexity(std::span<const Sentence> sentences, Smoothing smoothing) const;

 private:
  struct Counts {
    std::string spelling;
    std::map<Word, std::size_t> followers;
    /// How often the word stood first in a pair, how often second, and after how many different
    /// words.
    double as_first = 0;
    double as_second = 0;
    double leaders = 0;
    /// Good-Turing's share for the followers that were seen, and their unigram probability.
    double kept_share = 0;
    double followers_unigram = 0;
  };

  /// Larger counts are reliable, and Good-Turing leaves them as they are.
  static constexpr std::size_t largest_discounted = 5;

  void estimate_discounts();
  [[nodiscard]] double unigram(Word word) const;
  [[nodiscard]] double discounted(std::size_t count) const;

  std::vector<Counts> words_;
  std::unordered_map<std::string, Word> numbers_;
  double pairs_ = 0;
  double distinct_pairs_ = 0;
  std::array<double, largest_discounted + 1> good_turing_counts_{};
  double kneser_ney_discount_ = 0;
};

}  // namespace webkind
