#include "classify/features.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/hash.h"

namespace webkind {
namespace {

/// Against 1 for an n-gram of the host.
constexpr float whole_weight = 1.2F;
constexpr float path_ngram_weight = 1.3F;

/// Seeds that keep equal strings of different meaning apart.
enum class Feature : std::uint8_t {
  ngram,
  word,
  word_pair,
  domain,
  folder,
  shape,
  word_at_host,
  mark,
  glossed_word
};

RunningHash hash_of(Feature feature) { return RunningHash(static_cast<std::uint64_t>(feature)); }

class FeatureList {
 public:
  explicit FeatureList(std::size_t hash_bits) : rows_(std::uint64_t{1} << hash_bits) {}

  void add(RunningHash hash, float weight) {
    features_.push_back({bucket_of(hash.value(), rows_), weight});
  }

  /// Those that start after `host_end` are of a path.
  void add_ngrams(RunningHash seed, std::string_view text, std::size_t shortest,
                  std::size_t longest, std::size_t host_end = SIZE_MAX) {
    thread_local std::vector<RunningHash> room;
    room.assign(text.size(), seed);
    // All starts grow by a letter at a time, so that no hash waits for another.
    for (std::size_t length = 1; length <= std::min(longest, text.size()); ++length) {
      const auto hashes = std::span(room).first(text.size() - length + 1);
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

  void add_address(std::string_view host, std::string_view path) {
    add(hash_of(Feature::folder).add(host).add('/').add(path.substr(0, path.find('/'))),
        whole_weight);
    const auto depth = path.empty() ? 0 : 1 + std::ranges::count(path, '/');
    add(hash_of(Feature::shape).add('/').add(static_cast<char>(depth)), whole_weight);
    add(hash_of(Feature::shape).add('.').add(static_cast<char>(std::ranges::count(host, '.'))),
        whole_weight);
    for (; !host.empty(); host.remove_prefix(std::min(host.find('.'), host.size() - 1) + 1)) {
      add(hash_of(Feature::domain).add(host), whole_weight);
      add(hash_of(Feature::shape).add(host).add(static_cast<char>(std::min<long>(depth, 4))),
          whole_weight);
    }
  }

  /// Adds up equal features, and damps those that a text repeats.
  void merge() {
    merge_equal_rows(features_);
    for (WeightedRow& feature : features_) feature.weight = std::log1p(feature.weight);
  }

  void reserve(std::size_t count) { features_.reserve(count); }
  std::vector<WeightedRow> take() { return std::exchange(features_, {}); }

 private:
  std::vector<WeightedRow> features_;
  std::uint64_t rows_;
};

std::vector<WeightedRow> of_url(const Reading& reading, const Preprocessing& preprocessing) {
  const auto& words = reading.words;
  const std::string text = '^' + reading.host + '/' + reading.path + '$';
  const std::size_t shortest = preprocessing.shortest_ngram;
  const std::size_t longest = std::max(preprocessing.longest_ngram, shortest);
  FeatureList features(preprocessing.hash_bits);
  features.reserve((text.size() * (longest - shortest + 1)) + (3 * words.size()) + 12);
  features.add_ngrams(hash_of(Feature::ngram), text, shortest, longest, text.find('/'));
  features.add_address(reading.host, reading.path);
  const RunningHash host = hash_of(Feature::word_at_host).add(reading.host).add(' ');
  RunningHash pair;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::array hashes{hash_of(Feature::word), host, pair, hash_of(Feature::word_pair)};
    for (const char letter : words[i]) {
      for (RunningHash& hash : hashes) hash.add(letter);
    }
    auto& [alone, at_host, after_last, before_next] = hashes;
    features.add(alone, whole_weight);
    if (i > reading.host_words) features.add(at_host, whole_weight);
    if (i > 0) features.add(after_last, whole_weight);
    pair = before_next.add(' ');
  }
  return features.take();
}

std::vector<WeightedRow> of_words(const Reading& reading, std::size_t hash_bits) {
  FeatureList features(hash_bits);
  features.reserve(reading.words.size() + reading.glossed_words.size());
  for (std::size_t i = 0; i < reading.words.size(); ++i) {
    features.add(hash_of(Feature::word).add(reading.words[i]), reading.weights[i]);
  }
  for (const auto& [word, weight] : reading.glossed_words)
    features.add(hash_of(Feature::glossed_word).add(word), weight);
  features.merge();
  return features.take();
}

void append_at_length(std::vector<WeightedRow> part, float length, std::vector<WeightedRow>& all) {
  float squares = 1e-12F;
  for (const WeightedRow feature : part) squares += feature.weight * feature.weight;
  for (WeightedRow& feature : part) feature.weight *= length / std::sqrt(squares);
  all.insert(all.end(), part.begin(), part.end());
}

/// How much each aspect of a form counts, against 1 for its words.
float length_of(Aspect aspect) {
  if (aspect == Aspect::shape) return 3;
  return aspect == Aspect::link || aspect == Aspect::hidden || aspect == Aspect::style ? 0.7F : 1;
}

/// Each aspect has a length of its own, so that a long text cannot drown one password field.
std::vector<WeightedRow> of_form(const Reading& reading, const Preprocessing& preprocessing) {
  std::vector<WeightedRow> all;
  append_at_length(of_words(reading, preprocessing.hash_bits), 1, all);
  FeatureList features(preprocessing.hash_bits);
  for (std::size_t i = 0; i < reading.marks.size(); ++i) {
    const auto& [aspect, text] = reading.marks[i];
    features.add(hash_of(Feature::mark).add(static_cast<char>(aspect)).add(text), 1);
    // "login" means the same in a name, an action and a button, so all share their n-grams.
    if (aspect != Aspect::shape) {
      features.add_ngrams(hash_of(Feature::ngram).add(aspect == Aspect::link ? 'l' : 'm'),
                          '^' + text + '$', preprocessing.shortest_ngram,
                          preprocessing.longest_ngram);
    }
    if (i + 1 < reading.marks.size() && reading.marks[i + 1].aspect == aspect) continue;
    features.merge();
    append_at_length(features.take(), length_of(aspect), all);
  }
  return all;
}

}  // namespace

std::vector<WeightedRow> features_of(const Reading& reading, Kind kind,
                                     const Preprocessing& preprocessing) {
  if (preprocessing.hash_bits == 0) return {};
  if (kind == Kind::url) return of_url(reading, preprocessing);
  return preprocessing.markup ? of_form(reading, preprocessing)
                              : of_words(reading, preprocessing.hash_bits);
}

}  // namespace webkind
