#include "classify/reader.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Beyond this a path is mostly identifiers, which would drown the host.
constexpr std::size_t path_characters = 160;
/// Against 1 for an n-gram of the host.
constexpr float whole_weight = 1.2F;
constexpr float path_ngram_weight = 1.3F;
/// Even plain English has names and numbers; below this share of known words, doubt sets in.
constexpr float familiar_share = 0.7F;

/// Seeds that keep equal strings of different meaning apart.
enum class Feature : std::uint8_t { ngram, word, word_pair, domain, folder, shape, word_at_host };

RunningHash hash_of(Feature feature) { return RunningHash(static_cast<std::uint64_t>(feature)); }

class FeatureList {
 public:
  FeatureList(std::vector<WeightedRow>& features, std::size_t hash_bits)
      : features_(&features), rows_(std::uint64_t{1} << hash_bits) {}

  void add(RunningHash hash, float weight) {
    features_->push_back({bucket_of(hash.value(), rows_), weight});
  }

  void add_ngrams(std::string_view text, std::size_t shortest, std::size_t longest) {
    const std::size_t host_end = text.find('/');
    for (std::size_t start = 0; start + shortest <= text.size(); ++start) {
      const float weight = start > host_end ? path_ngram_weight : 1;
      RunningHash hash = hash_of(Feature::ngram);
      const std::size_t most = std::min(longest, text.size() - start);
      for (std::size_t length = 1; length <= most; ++length) {
        hash.add(text[start + length - 1]);
        if (length >= shortest) add(hash, weight);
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
    merge_equal_rows(*features_);
    for (WeightedRow& feature : *features_) feature.weight = std::log1p(feature.weight);
  }

 private:
  std::vector<WeightedRow>* features_;
  std::uint64_t rows_;
};

void append_character_rows(const std::string& word, std::size_t first_row, std::size_t row_count,
                           std::vector<WeightedRow>& rows) {
  const std::string marked = '<' + word.substr(0, 32) + '>';
  const float weight = 1 / std::sqrt(static_cast<float>(2 * marked.size()));
  for (const std::size_t length : {3U, 4U}) {
    for (std::size_t start = 0; start + length <= marked.size(); ++start) {
      const std::uint32_t hash =
          RunningHash().add(std::string_view(marked).substr(start, length)).value();
      rows.push_back({static_cast<std::uint32_t>(first_row + bucket_of(hash, row_count)), weight});
    }
  }
}

bool is_number(const std::string& word) { return is_digit(word.front()); }

}  // namespace

Reader::Reader(Kind kind, const Preprocessing& preprocessing,
               std::shared_ptr<const Dictionary> dictionary)
    : kind_(kind),
      preprocessing_(preprocessing),
      preprocessor_(preprocessing.steps, std::move(dictionary)) {}

Reading Reader::read(const Evidence& evidence) const {
  if (kind_ != Kind::url) return read_text(evidence.passages);
  return evidence.url ? read_url(*evidence.url) : Reading();
}

Reading Reader::read_url(const Url& url) const {
  std::string_view host = url.host_is_ip_address ? "" : std::string_view(url.host);
  if (host.starts_with("www.") && contains(host.substr(4), ".")) host.remove_prefix(4);
  const std::string path = fold(first_characters(url.path, path_characters));

  Reading reading;
  std::vector<std::string>& words = reading.words;
  words.reserve(16);
  const std::size_t limit = preprocessing_.max_words;
  const std::size_t suffix = std::min(host.rfind('.'), host.size());
  preprocessor_.append_words(host.substr(0, suffix), limit, words);
  if (suffix < host.size()) words.emplace_back(host.substr(suffix));
  // Without a linear part, a site whose name was taken apart could not be known by it.
  if (preprocessing_.steps.split_words && preprocessing_.hash_bits == 0 && suffix < host.size()) {
    const std::string_view name =
        host.substr(0, suffix).substr(host.substr(0, suffix).rfind('.') + 1);
    if (!name.empty() && !is_among(name, words)) words.emplace_back(name);
  }
  const std::size_t host_words = words.size();
  words.emplace_back("/");
  preprocessor_.append_words(path, limit, words);
  if (words.size() == host_words + 1) words.pop_back();
  if (words.size() > limit) words.resize(limit);
  if (host_words == 0 &&
      (words.empty() || std::all_of(words.begin() + 1, words.end(), is_number))) {
    return {};
  }
  if (preprocessing_.hash_bits == 0) return reading;

  const std::string text = '^' + std::string(host) + '/' + path + '$';
  const std::size_t shortest = preprocessing_.shortest_ngram;
  const std::size_t longest = std::max(preprocessing_.longest_ngram, shortest);
  reading.features.reserve((text.size() * (longest - shortest + 1)) + (3 * words.size()) + 12);
  FeatureList features(reading.features, preprocessing_.hash_bits);
  features.add_ngrams(text, shortest, longest);
  features.add_address(host, path);
  for (std::size_t i = 0; i < words.size(); ++i) {
    features.add(hash_of(Feature::word).add(words[i]), whole_weight);
    if (i > host_words)
      features.add(hash_of(Feature::word_at_host).add(host).add(' ').add(words[i]), whole_weight);
    if (i == 0) continue;
    features.add(hash_of(Feature::word_pair).add(words[i - 1]).add(' ').add(words[i]),
                 whole_weight);
  }
  return reading;
}

Reading Reader::read_text(const std::vector<Passage>& passages) const {
  // No text needs more than this for each word, and folding the rest would be wasted.
  constexpr std::size_t characters_per_word = 64;
  const std::size_t limit = preprocessing_.max_words;
  Reading reading;
  for (const Passage& passage : passages) {
    if (reading.words.size() == limit) break;
    preprocessor_.append_words(fold(first_characters(passage.text, limit * characters_per_word)),
                               limit, reading.words);
    reading.weights.resize(reading.words.size(), passage.weight);
  }
  if (std::ranges::all_of(reading.words, is_number)) return {};
  if (preprocessing_.hash_bits == 0) return reading;

  FeatureList features(reading.features, preprocessing_.hash_bits);
  for (std::size_t i = 0; i < reading.words.size(); ++i) {
    features.add(hash_of(Feature::word).add(reading.words[i]), reading.weights[i]);
  }
  features.merge();
  return reading;
}

Input Reader::encode(Reading reading, const WordIndex& vocabulary) const {
  Input input{.features = std::move(reading.features), .word_weights = std::move(reading.weights)};
  input.rows.reserve(reading.words.size());
  input.word_ends.reserve(reading.words.size());
  const auto unknown = static_cast<std::uint32_t>(vocabulary.size());
  float known_words = 0;
  float all_words = 0;
  for (const std::string& word : reading.words) {
    const std::uint32_t row = vocabulary.find(word).value_or(unknown);
    input.rows.push_back({row});
    if (preprocessing_.character_rows > 0) {
      append_character_rows(word, unknown + 1, preprocessing_.character_rows, input.rows);
    }
    input.word_ends.push_back(static_cast<std::uint32_t>(input.rows.size()));
    if (is_number(word)) continue;
    ++all_words;
    if (row != unknown) ++known_words;
  }
  if (kind_ != Kind::url && preprocessing_.character_rows == 0) {
    input.familiarity = std::min(1.0F, known_words / (familiar_share * std::max(all_words, 1.0F)));
  }
  return input;
}

}  // namespace webkind
