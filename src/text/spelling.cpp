#include "text/spelling.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/strings.h"
#include "base/suggestion.h"

namespace webkind {
namespace {

// SymSpell indexes only this much of a word, which finds the same matches in far less memory.
constexpr std::size_t prefix_length = 7;
constexpr std::size_t buckets_per_word = 16;

/// Calls `visit` with the bucket of the word's prefix less none, one or two of its letters.
template <class Visit>
void for_each_deletion(std::string_view word, std::size_t buckets, Visit visit) {
  const std::string_view prefix = word.substr(0, prefix_length);
  const std::size_t none = prefix.size();
  for (std::size_t first = 0; first <= none; ++first) {
    for (std::size_t second = std::min(first + 1, none); second <= none; ++second) {
      RunningHash hash;
      for (std::size_t i = 0; i < none; ++i) {
        if (i != first && i != second) hash.add(prefix[i]);
      }
      visit(bucket_of(hash.value(), buckets));
    }
  }
}

}  // namespace

SpellingCorrector::SpellingCorrector(const Dictionary& dictionary) : dictionary_(&dictionary) {
  const WordIndex& words = dictionary.words;
  const std::size_t buckets = (words.size() * buckets_per_word) + 1;
  bucket_starts_.resize(buckets + 1);
  for (std::size_t number = 0; number < words.size(); ++number) {
    for_each_deletion(words[number], buckets,
                      [&](std::size_t bucket) { ++bucket_starts_[bucket]; });
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  candidates_.resize(bucket_starts_.back());
  for (std::uint32_t number = 0; number < words.size(); ++number) {
    for_each_deletion(words[number], buckets,
                      [&](std::size_t bucket) { candidates_[--bucket_starts_[bucket]] = number; });
  }
}

std::string_view SpellingCorrector::correct(std::string_view word) const {
  const WordIndex& words = dictionary_->words;
  if (!std::ranges::all_of(word, is_lower) || words.find(word)) return word;
  std::string_view nearest = word;
  std::tuple<std::size_t, std::uint8_t, std::uint32_t> best_rank{max_edits + 1, 0, 0};
  for_each_deletion(word, bucket_starts_.size() - 1, [&](std::size_t bucket) {
    for (std::size_t at = bucket_starts_[bucket]; at < bucket_starts_[bucket + 1]; ++at) {
      const std::uint32_t number = candidates_[at];
      const std::string_view candidate = words[number];
      const std::size_t least_edits =
          std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size());
      const std::uint8_t cost = dictionary_->costs[number];
      if (std::tuple(std::max<std::size_t>(least_edits, 1), cost, number) >= best_rank) continue;
      if (const std::tuple rank(edit_distance(word, candidate), cost, number); rank < best_rank) {
        best_rank = rank;
        nearest = candidate;
      }
    }
  });
  return nearest;
}

}  // namespace webkind
