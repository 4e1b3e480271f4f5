#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "nn/input.h"
#include "nn/kernels.h"
#include "nn/matrix.h"

namespace webkind {

/// Hash seeds that keep equal strings of different meaning apart. Model files rely on their values.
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
  structure,
  token,
  token_pair,
  near_pair,
  authority
};

constexpr RunningHash hash_of(Feature feature) {
  return RunningHash(static_cast<std::uint64_t>(feature));
}

/// Collects hashed features as rows of the linear part's weights, in one group or several.
class FeatureList {
 public:
  explicit FeatureList(std::size_t hash_bits) : rows_(std::uint64_t{1} << hash_bits) {}

  /// Gives an empty list in the memory of the one that this thread got last.
  static FeatureList& of_thread(std::size_t hash_bits) {
    thread_local FeatureList list(0);
    list.rows_ = std::uint64_t{1} << hash_bits;
    list.size_ = list.group_start_ = 0;
    return list;
  }

  [[nodiscard]] std::uint64_t rows() const { return rows_; }

  void add(RunningHash hash, float weight) {
    append(1)[0] = {bucket_of(hash.value(), rows_), weight};
  }

  /// Gives this many more features, for an inner loop to fill in.
  std::span<WeightedRow> append(std::size_t count) {
    reserve(count);
    size_ += count;
    return {features_.data() + size_ - count, count};
  }

  /// The n-grams that start after `host_end` are those of a path.
  void add_ngrams(RunningHash seed, std::string_view text, std::size_t shortest,
                  std::size_t longest, std::size_t host_end = SIZE_MAX) {
    WeightedRow* added = append(text.size() * (std::max(longest + 1, shortest) - shortest)).data();
    const std::uint64_t rows = rows_;
    const std::size_t stem = std::max<std::size_t>(shortest, 1) - 1;
    for (std::size_t start = 0; start + stem < text.size(); ++start) {
      const float weight = start > host_end ? path_ngram_weight : 1;
      RunningHash hash = RunningHash(seed).add({&text[start], stem});
      for (std::size_t i = start + stem; i < std::min(start + longest, text.size()); ++i)
        *added++ = {bucket_of(hash.add(text[i]).value(), rows), weight};
    }
    size_ = static_cast<std::size_t>(added - features_.data());
  }

  /// Adds up the group's equal features, and damps those that a text repeats.
  void merge() {
    size_ = group_start_ + merge_to_front(group());
    kernels::damp_weights(padded_group());
  }

  /// Scales the group to the norm `length`, so that a large group cannot drown a small one.
  void end_group(float length) {
    kernels::scale_weights(padded_group(), length);
    group_start_ = size_;
  }

  void end_merged_group(float length) {
    merge();
    end_group(length);
  }

  /// Makes one open group of all features so far.
  void join_groups() { group_start_ = 0; }

  /// Makes room for this many more.
  void reserve(std::size_t count) {
    if (size_ + count > features_.size()) [[unlikely]]
      features_.resize((2 * size_) + count);
  }

  void copy_to(std::vector<WeightedRow>& features) const {
    features.assign(features_.data(), features_.data() + size_);
  }

 private:
  std::span<WeightedRow> group() { return {features_.data() + group_start_, size_ - group_start_}; }

  /// Adds features without weight, up to the whole blocks that kernels work on.
  std::span<WeightedRow> padded_group() {
    reserve(lane_block);
    std::fill_n(&features_[size_], lane_block, WeightedRow{0, 0});
    return {&features_[group_start_], padded(size_ - group_start_)};
  }

  /// An n-gram of the host has a weight of 1.
  static constexpr float path_ngram_weight = 1.3F;

  /// Only the first `size_` are features.
  std::vector<WeightedRow> features_;
  std::size_t size_ = 0;
  std::uint64_t rows_;
  std::size_t group_start_ = 0;
};

}  // namespace webkind
