#include "text/bigram_model.h"

#include <algorithm>
#include <cmath>

namespace webkind {
namespace {

/// Interpolation's weight for the bigram's own estimate, against the unigram's.
constexpr double bigram_weight = 0.7;

}  // namespace

BigramModel::BigramModel(std::span<const Sentence> sentences) {
  for (const Sentence sentence : sentences) {
    Word previous = 0;
    for (std::size_t i = 0; i < sentence.size(); ++i) {
      const auto [entry, is_new] = numbers_.try_emplace(sentence[i], words_.size());
      if (is_new) words_.push_back({.spelling = sentence[i]});
      const Word word = entry->second;
      if (i > 0) ++words_[previous].followers[word];
      previous = word;
    }
  }
  words_.emplace_back();
  for (Counts& first : words_) {
    for (const auto [second, count] : first.followers) {
      first.as_first += static_cast<double>(count);
      words_[second].as_second += static_cast<double>(count);
      ++words_[second].leaders;
    }
    pairs_ += first.as_first;
    distinct_pairs_ += static_cast<double>(first.followers.size());
  }
  estimate_discounts();
}

void BigramModel::estimate_discounts() {
  // Numbers of the pairs that were seen once, twice and so on. One more of each keeps the estimate
  // defined for small texts.
  std::array<double, largest_discounted + 2> pairs_seen{};
  pairs_seen.fill(1);
  for (const Counts& first : words_) {
    for (const auto [second, count] : first.followers) {
      if (count < pairs_seen.size()) ++pairs_seen[count];
    }
  }
  kneser_ney_discount_ = pairs_seen[1] / (pairs_seen[1] + (2 * pairs_seen[2]));
  for (std::size_t count = 1; count <= largest_discounted; ++count) {
    const auto seen = static_cast<double>(count);
    good_turing_counts_[count] =
        std::min(seen, (seen + 1) * pairs_seen[count + 1] / pairs_seen[count]);
  }
  for (Counts& first : words_) {
    for (const auto [second, count] : first.followers) {
      // As if it had stood first once more, so that something is always left for the unseen.
      first.kept_share += discounted(count) / (first.as_first + 1);
      first.followers_unigram += unigram(second);
    }
  }
}

BigramModel::Word BigramModel::number_of(const std::string& word) const {
  const auto found = numbers_.find(word);
  return found == numbers_.end() ? static_cast<Word>(size() - 1) : found->second;
}

double BigramModel::unigram(Word word) const {
  return (words_[word].as_second + 1) / (pairs_ + static_cast<double>(size()));
}

double BigramModel::discounted(std::size_t count) const {
  return count <= largest_discounted ? good_turing_counts_[count] : static_cast<double>(count);
}

double BigramModel::probability(Word previous, Word next, Smoothing smoothing) const {
  const Counts& first = words_[previous];
  const auto pair = first.followers.find(next);
  const std::size_t seen = pair == first.followers.end() ? 0 : pair->second;
  const auto count = static_cast<double>(seen);
  const auto words = static_cast<double>(size());
  if (smoothing == Smoothing::add_one) return (count + 1) / (first.as_first + words);
  if (smoothing == Smoothing::good_turing) {
    // Katz's back-off: the unseen followers share what is left by their own frequency.
    return seen > 0 ? discounted(seen) / (first.as_first + 1)
                    : (1 - first.kept_share) * unigram(next) / (1 - first.followers_unigram);
  }
  if (smoothing == Smoothing::interpolation) {
    return first.as_first == 0 ? unigram(next)
                               : std::lerp(unigram(next), count / first.as_first, bigram_weight);
  }
  const double continuation = (words_[next].leaders + 1) / (distinct_pairs_ + words);
  if (first.as_first == 0) return continuation;
  const double set_aside = kneser_ney_discount_ * static_cast<double>(first.followers.size());
  return (std::max(count - kneser_ney_discount_, 0.0) + (set_aside * continuation)) /
         first.as_first;
}

double BigramModel::perplexity(std::span<const Sentence> sentences, Smoothing smoothing) const {
  double surprise = 0;
  double pairs = 0;
  for (const Sentence sentence : sentences) {
    for (std::size_t i = 1; i < sentence.size(); ++i, ++pairs) {
      surprise -=
          std::log(probability(number_of(sentence[i - 1]), number_of(sentence[i]), smoothing));
    }
  }
  return std::exp(surprise / std::max(pairs, 1.0));
}

}  // namespace webkind
