#include "eval/bleu.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "predict/captioner.h"

namespace webkind {
namespace {

constexpr std::size_t longest_ngram = 4;

using Words = std::vector<std::string>;

std::map<Words, double> ngrams_of(const Words& words) {
  std::map<Words, double> counts;
  for (auto first = words.begin(); first != words.end(); ++first) {
    for (Words ngram; ngram.size() < longest_ngram && first + std::ssize(ngram) != words.end();) {
      ngram.push_back(first[std::ssize(ngram)]);
      ++counts[ngram];
    }
  }
  return counts;
}

}  // namespace

std::vector<double> bleu(std::span<const CaptionOutcome> outcomes) {
  std::array<double, longest_ngram> matched{};
  std::array<double, longest_ngram> said{};
  double reference_length = 0;
  for (const auto& [caption, references] : outcomes) {
    const Words words = caption_words(caption);
    std::map<Words, double> allowed;
    // The gap in length, and the length: of two as close, the shorter counts.
    std::pair<std::ptrdiff_t, std::ptrdiff_t> closest{PTRDIFF_MAX, 0};
    for (const std::string& text : references) {
      const Words reference = caption_words(text);
      closest = std::min(
          closest, {std::abs(std::ssize(reference) - std::ssize(words)), std::ssize(reference)});
      for (const auto& [ngram, count] : ngrams_of(reference))
        allowed[ngram] = std::max(allowed[ngram], count);
    }
    reference_length += static_cast<double>(closest.second);
    for (const auto& [ngram, count] : ngrams_of(words)) {
      said[ngram.size() - 1] += count;
      matched[ngram.size() - 1] += std::min(count, allowed[ngram]);
    }
  }
  const double brevity = std::exp(std::min(0.0, 1 - (reference_length / std::max(said[0], 1.0))));
  std::vector<double> scores;
  double product = 1;
  for (std::size_t n = 0; n < longest_ngram; ++n) {
    product *= matched[n] / std::max(said[n], 1.0);
    scores.push_back(brevity * std::pow(product, 1 / static_cast<double>(n + 1)));
  }
  return scores;
}

}  // namespace webkind
