#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "nn/input.h"

namespace webkind {

/// These seeds keep equal strings of different meaning apart. Model files rely on their numbers.
enum class Feature : std::uint8_t {
  ngram,
  word,
  word_pair,
  domain,
  folder,
  shape,
  word_at_host,
  mark,
  glossed_word,
  phrase,
  line,
  structure
};

inline RunningHash hash_of(Feature feature) {
  return RunningHash(static_cast<std::uint64_t>(feature));
}

/// Gives a group of features a length of its own, so that a large group cannot drown a small one.
inline void append_at_length(std::vector<WeightedRow> part, float length,
                             std::vector<WeightedRow>& all) {
  float squares = 1e-12F;
  for (const WeightedRow feature : part) squares += feature.weight * feature.weight;
  for (WeightedRow& feature : part) feature.weight *= length / std::sqrt(squares);
  all.insert(all.end(), part.begin(), part.end());
}

/// Collects hashed features as rows of the linear part's weights.
class FeatureList {
 public:
  explicit FeatureList(std::size_t hash_bits) : rows_(std::uint64_t{1} << hash_bits) {}

  void add(RunningHash hash, float weight) {
    features_.push_back({bucket_of(hash.value(), rows_), weight});
  }

  /// The n-grams that start after `host_end` are those of a path.
  void add_ngrams(RunningHash seed, std::string_view text, std::size_t shortest,
                  std::size_t longest, std::size_t host_end = SIZE_MAX) {
    thread_local std::vector<RunningHash> buffer;
    buffer.assign(text.size(), seed);
    // All starts grow by a letter at a time, so that no hash waits for another.
    for (std::size_t length = 1; length <= std::min(longest, text.size()); ++length) {
      const auto hashes = std::span(buffer).first(text.size() - length + 1);
      for (std::size_t start = 0; start < hashes.size(); ++start)
        hashes[start].add(text[start + length - 1]);
      if (length < shortest) continue;
      features_.resize(features_.size() + hashes.size());
      const auto added = std::span(features_).last(hashes.size());
      for (std::size_t start = 0; start < hashes.size(); ++start) {
        added[start] = {bucket_of(hashes[start].value(), rows_),
                        start > host_end ? path_ngram_weight : 1};
      }
    }
  }

  /// Adds up equal features, and damps those that a text repeats.
  void merge() {
    merge_equal_rows(features_);
    for (WeightedRow& feature : features_) feature.weight = damped(feature.weight);
  }

  void reserve(std::size_t count) { features_.reserve(count); }
  std::vector<WeightedRow> take() { return std::exchange(features_, {}); }

 private:
  /// Gives the logarithm of one more than `count`, within two parts in a million. It has no branch,
  /// so a loop over it runs on vectors.
  static float damped(float count) {
    constexpr std::int32_t mantissa_bits = 23;
    constexpr auto lowest = std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2);
    const auto bits = std::bit_cast<std::int32_t>(1 + count);
    const std::int32_t exponent = (bits - lowest) >> mantissa_bits;
    const auto rest = std::bit_cast<float>(bits - (exponent << mantissa_bits));
    // This is the series of twice the inverse hyperbolic tangent.
    const float ratio = (rest - 1) / (rest + 1);
    const float square = ratio * ratio;
    const float series =
        2 + (square * ((2.0F / 3) + (square * ((2.0F / 5) + (square * (2.0F / 7))))));
    return (static_cast<float>(exponent) * std::numbers::ln2_v<float>)+(ratio * series);
  }

  /// An n-gram of the host has a weight of 1.
  static constexpr float path_ngram_weight = 1.3F;

  std::vector<WeightedRow> features_;
  std::uint64_t rows_;
};

}  // namespace webkind
