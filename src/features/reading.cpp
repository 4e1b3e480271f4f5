#include "features/reading.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/hash.h"
#include "base/strings.h"

namespace webkind {
namespace {

/// Even plain English has names and numbers; below this share of known words, doubt sets in.
constexpr float familiar_share = 0.7F;

void append_character_rows(const std::string& word, std::size_t first_row, std::size_t row_count,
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

bool is_number(const std::string& word) { return is_digit(word.front()); }

Input Reading::encode_words(const Preprocessing& preprocessing, const WordIndex& vocabulary) const {
  std::size_t rows = words.size();
  thread_local std::vector<RunningHash> buffer;
  buffer.resize(words.size());
  const std::span keys = buffer;
  const bool is_hashed = hashes.size() == words.size();
  for (std::size_t i = 0; i < words.size(); ++i) {
    keys[i] = is_hashed ? hashes[i].in_vocabulary : RunningHash().add(words[i]);
    vocabulary.prefetch(keys[i]);
    if (preprocessing.character_rows > 0) rows += 2 * words[i].size();
  }
  // The features come between, while the vocabulary's slots are on their way.
  Input input{.features = preprocessing.hash_bits == 0 ? std::vector<WeightedRow>()
                                                       : features(preprocessing),
              .word_weights = weights};
  input.rows.reserve(rows);
  input.word_ends.reserve(words.size());
  const auto unknown = static_cast<std::uint32_t>(vocabulary.size());
  unsigned known_words = 0;
  unsigned all_words = 0;
  for (const std::string& word : words) {
    const std::uint32_t row = std::min(vocabulary.number_of(keys[input.length()]), unknown);
    input.rows.push_back({row});
    if (preprocessing.character_rows > 0) {
      append_character_rows(word, unknown + 1, preprocessing.character_rows, input.rows);
    }
    input.word_ends.push_back(static_cast<std::uint32_t>(input.rows.size()));
    const auto is_word = static_cast<unsigned>(!is_number(word));
    all_words += is_word;
    known_words += is_word & static_cast<unsigned>(row != unknown);
  }
  if (preprocessing.character_rows == 0) {
    input.familiarity =
        std::min(1.0F, static_cast<float>(known_words) /
                           (familiar_share * static_cast<float>(std::max(all_words, 1U))));
  }
  return input;
}

void Reading::silence(const std::string& word) {
  // Taken out, it would make the rest seem more familiar; as a number it only says nothing.
  std::ranges::replace(words, word, std::string("0000000"));
  hashes.clear();
}

}  // namespace webkind
