#include "features/wording.h"

#include <algorithm>
#include <bit>
#include <string>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/foreign_words.h"
#include "text/tokens.h"

namespace webkind {
namespace {

constexpr std::size_t most_tokens = 400;
/// Only the first tokens are taken apart and paired with all that are near, which costs most.
constexpr std::size_t closely_read_tokens = 50;
constexpr std::size_t token_characters = 40;

// Norms of the feature groups, relative to 1 for a text's content words.
constexpr float tokens_length = 1;
constexpr float pairs_length = 1;
constexpr float near_pairs_length = 1.5F;
constexpr float ngrams_length = 2;

constexpr std::size_t near_distance = 10;
/// The forms of a word mostly agree in this many characters.
constexpr std::size_t stem_characters = 4;

/// A number stands for all of its length, so that any telephone number is like another.
RunningHash& add_written(RunningHash& hash, std::string_view token) {
  if (!is_digit(token.front())) return hash.add(token).add(' ');
  return hash.add('0').add(static_cast<char>(token.size())).add(' ');
}

}  // namespace

void Wording::clear() {
  tokens_.clear();
  weights_.clear();
}

void Wording::silence(std::string_view token) {
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i] == token) weights_[i] = 0;
  }
}

void Wording::add(std::string_view token, float weight) {
  if (tokens_.size() == most_tokens) return;
  tokens_.add(first_characters(token, token_characters));
  weights_.push_back(weight);
}

void Wording::add_marks(std::string_view between_words, float weight) {
  constexpr std::int32_t typographic_apostrophe = 0x2019;
  for (std::size_t end = 0; end < between_words.size();) {
    const std::size_t start = end;
    const std::int32_t character = take_character(between_words, end);
    if (character <= ' ') continue;
    add(character == typographic_apostrophe ? "'" : between_words.substr(start, end - start),
        weight);
  }
}

void Wording::read(const Passages& passages) {
  constexpr std::size_t characters_per_token = 10;
  thread_local std::string folded;
  thread_local std::vector<std::string_view> words;
  for (const auto [text, weight] : passages) {
    if (tokens_.size() == most_tokens) return;
    folded.clear();
    append_folded(first_characters(trim(text), most_tokens * characters_per_token), folded);
    std::string_view rest = folded;
    Tokenizer tokenizer(folded);
    for (auto run = tokenizer.next(); !run.empty() && tokens_.size() < most_tokens;
         run = tokenizer.next()) {
      const auto start = static_cast<std::size_t>(run.data() - rest.data());
      add_marks(rest.substr(0, start), weight);
      rest.remove_prefix(start + run.size());
      words.clear();
      break_token(run, words);
      for (const std::string_view word : words) add(word, weight);
    }
    add_marks(rest, weight);
  }
}

void Wording::add_tokens(FeatureList& features) const {
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    RunningHash hash = hash_of(Feature::token);
    features.add(add_written(hash, tokens_[i]), weights_[i]);
  }
  features.add(hash_of(Feature::shape).add(static_cast<char>(std::bit_width(tokens_.size()))), 1);
}

void Wording::add_pairs(FeatureList& features) const {
  RunningHash after_last = hash_of(Feature::token_pair).add(' ');
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    features.add(add_written(after_last, tokens_[i]),
                 std::min(weights_[i], weights_[i == 0 ? 0 : i - 1]));
    after_last = hash_of(Feature::token_pair);
    add_written(after_last, tokens_[i]);
  }
}

// "not" must reach "happy" in "not at all happy", in any language and on either side.
void Wording::add_near_pairs(std::size_t count, FeatureList& features) const {
  thread_local std::vector<std::string_view> stems;
  stems.clear();
  for (std::size_t i = 0; i < count; ++i) {
    stems.push_back(first_characters(tokens_[i], stem_characters));
    for (std::size_t j = i - std::min(i, near_distance); j < i; ++j) {
      const auto [first, second] = std::minmax(stems[j], stems[i]);
      RunningHash hash = hash_of(Feature::near_pair);
      features.add(add_written(add_written(hash, first), second),
                   std::min(weights_[i], weights_[j]));
    }
  }
}

void Wording::add_ngrams(std::size_t count, FeatureList& features) const {
  thread_local std::string word;
  for (std::size_t i = 0; i < count; ++i) {
    if (weights_[i] == 0) continue;
    word.assign(1, ' ').append(tokens_[i]) += ' ';
    // The lengths are in bytes, and a letter of most other scripts takes two or three.
    const bool is_narrow = is_ascii(word);
    features.add_ngrams(hash_of(Feature::ngram).add('w'), word, is_narrow ? 3 : 4,
                        is_narrow ? 4 : 6);
  }
}

void Wording::add_features(FeatureList& features) const {
  if (tokens_.empty()) return;
  const std::size_t count = std::min(tokens_.size(), closely_read_tokens);
  // The start of a long text must not outweigh the rest.
  const float coverage = static_cast<float>(count) / static_cast<float>(tokens_.size());
  add_tokens(features);
  features.end_merged_group(tokens_length);
  add_pairs(features);
  features.end_merged_group(pairs_length);
  add_near_pairs(count, features);
  features.end_merged_group(near_pairs_length * coverage);
  add_ngrams(count, features);
  features.end_merged_group(ngrams_length * coverage);
}

}  // namespace webkind
