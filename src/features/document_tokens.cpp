#include "features/document_tokens.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "features/feature_list.h"

namespace webkind {
namespace {

/// Even plain English has names and numbers; below this share of known words, doubt sets in.
constexpr float familiar_share = 0.7F;

void append_character_rows(std::string_view word, std::size_t first_row, std::size_t row_count,
                           std::vector<WeightedRow>& rows) {
  std::array<char, 35> letters{'<'};
  const std::size_t count = word.copy(&letters[1], letters.size() - 3);
  letters[count + 1] = '>';
  const float weight = 1 / std::sqrt(static_cast<float>(2 * (count + 2)));
  const auto row_of = [&](RunningHash hash) {
    return WeightedRow{static_cast<std::uint32_t>(first_row + bucket_of(hash.value(), row_count)),
                       weight};
  };
  // A word of n letters has n runs of three, and then n - 1 of four.
  const std::size_t first = rows.size();
  rows.resize(first + (2 * count));
  for (std::size_t start = 0; start < count; ++start) {
    RunningHash hash = RunningHash().add({&letters[start], 3});
    rows[first + start] = row_of(hash);
    rows[first + count + start] = row_of(hash.add(letters[start + 3]));
  }
  if (count > 0) rows.pop_back();
}

}  // namespace

void Tokens::clear() {
  words.clear();
  keys.clear();
  weights.clear();
  added_words = 0;
  language = {};
}

void Tokens::hold_no_word() {
  words.clear();
  keys.clear();
  words.add(no_word);
  weights = {1};
}

void Tokens::encode_words(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                          Input& input) const {
  const std::size_t count = words.size();
  thread_local std::vector<WordKey> own_keys;
  if (keys.size() != count) {
    own_keys.clear();
    for (const std::string_view word : words) own_keys.push_back(word_key(word));
  }
  const std::span<const WordKey> all_keys = keys.size() == count ? keys : own_keys;
  for (const WordKey key : all_keys) vocabulary.prefetch(key);
  input.features.clear();
  input.image_features.clear();
  input.familiarity = 1;
  input.word_ends.resize(count);
  input.word_weights = weights;
  const auto unknown = static_cast<std::uint32_t>(vocabulary.size());
  if (preprocessing.character_rows > 0) {
    std::size_t rows = count;
    for (const std::string_view word : words) rows += 2 * word.size();
    input.rows.clear();
    input.rows.reserve(rows);
    for (std::size_t i = 0; i < count; ++i) {
      input.rows.push_back({vocabulary.row_of(all_keys[i])});
      append_character_rows(words[i], unknown + 1, preprocessing.character_rows, input.rows);
      input.word_ends[i] = static_cast<std::uint32_t>(input.rows.size());
    }
    return;
  }
  input.rows.resize(count);
  std::iota(input.word_ends.begin(), input.word_ends.end(), 1U);
  vocabulary.find_rows(all_keys, input.rows.data());
  unsigned known_words = 0;
  unsigned all_words = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto is_word = static_cast<unsigned>(!is_number(words[i]));
    all_words += is_word;
    known_words += is_word & static_cast<unsigned>(input.rows[i].row != unknown);
  }
  input.familiarity =
      std::min(1.0F, static_cast<float>(known_words) /
                         (familiar_share * static_cast<float>(std::max(all_words, 1U))));
}

void Tokens::encode_rest(const Preprocessing& preprocessing, Input& input) const {
  if (preprocessing.hash_bits == 0) return;
  FeatureList& features = FeatureList::of_thread(preprocessing.hash_bits);
  std::ranges::copy(input.features, features.append(input.features.size()).begin());
  add_features(preprocessing, features);
  features.copy_to(input.features);
}

void Tokens::silence(std::string_view word) {
  // Removing the word would raise the text's familiarity, so it is replaced by a number, which says
  // nothing.
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == word) words.replace(i, "0000000");
  }
  keys.clear();
}

}  // namespace webkind
