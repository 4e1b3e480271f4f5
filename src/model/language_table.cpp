#include "model/language_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "base/hash.h"
#include "base/strings.h"
#include "model/word_lists.h"
#include "text/ascii_case.h"
#include "text/foreign_words.h"
#include "text/neighbours.h"
#include "text/runs.h"
#include "text/tokens.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t ngram_rows = 16384;
/// A word's trigrams repeat each other, so each counts less than the word.
constexpr float trigram_weight = 0.3F;
/// In nats: most of the web is English, which decides a text of a word or two.
constexpr float lead_of_english = 3;
/// A text of this many letters is in no known language if fewer than this share are in known words.
constexpr std::size_t letters_to_judge = 50;
constexpr double least_known_share = 0.4;

void append_features(std::string_view word, std::vector<WeightedRow>& features) {
  const auto add = [&](RunningHash hash, float weight) {
    features.push_back({bucket_of(hash.value(), ngram_rows), weight});
  };
  add(RunningHash(1).add(word), 1);
  if (is_ascii(word)) {
    for (std::size_t middle = 0; middle < word.size(); ++middle) {
      add(RunningHash()
              .add(middle == 0 ? ' ' : word[middle - 1])
              .add(word[middle])
              .add(middle + 1 == word.size() ? ' ' : word[middle + 1]),
          trigram_weight);
    }
    return;
  }
  thread_local std::string padded_word;
  padded_word.assign(1, ' ').append(word) += ' ';
  const std::span starts = character_starts(padded_word);
  const auto part = [&](std::size_t first, std::size_t end) {
    return std::string_view(padded_word).substr(starts[first], starts[end] - starts[first]);
  };
  for (std::size_t middle = 1; middle + 2 < starts.size(); ++middle) {
    add(RunningHash().add(part(middle - 1, middle + 2)), trigram_weight);
    if (const std::string_view letter = part(middle, middle + 1); letter.size() > 1)
      add(RunningHash().add(letter), 1);
  }
}

/// Says whether the text is so full of English's own small words that no other language need be
/// weighed. Most of the web is, and this takes a tenth of the time.
bool is_plainly_english(std::string_view text) {
  constexpr std::size_t longest_small_word = 5;
  static const WordIndex small_words =
      WordIndex::of({"the", "and", "of", "to", "that", "with", "this", "are", "you", "from", "have",
                     "your", "for", "is", "it", "by", "our", "which"});
  thread_local std::string buffer;
  std::string& lower = buffer;
  lower.clear();
  append_lower(lower, text);
  lower.append(longest_small_word, ' ');
  const std::span words = find_runs(lower, Marks::dropped);
  std::size_t small = 0;
  std::uint32_t kinds = 0;
  for (const auto [start, end] : words) {
    // Hashing all letters that could count is quicker than a loop of unpredictable length.
    // The last hash stays that of no letters, and stands for every longer word.
    std::array<RunningHash, longest_small_word + 2> hashes;
    for (std::size_t i = 0; i < longest_small_word; ++i)
      hashes[i + 1] = RunningHash(hashes[i]).add(lower[start + i]);
    const std::uint32_t number =
        small_words.number_of(hashes[std::min<std::size_t>(end - start, hashes.size() - 1)]);
    const auto is_small = static_cast<std::uint32_t>(number < small_words.size());
    small += is_small;
    kinds |= is_small << (number % 32);
  }
  const auto wide_bytes =
      static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return !is_ascii(c); }));
  // Dutch and Danish have some of these words, but not the first two.
  return (kinds & 3U) != 0 && std::popcount(kinds) >= 5 && 7 * small >= words.size() &&
         30 * wide_bytes < text.size();
}

bool is_mostly_unknown(std::span<const std::string_view> words, const Glossary& glossary) {
  std::size_t letters = 0;
  std::size_t known = 0;
  for (const std::string_view word : words) {
    // Short words are some language's by chance.
    if (word.size() < 4) continue;
    letters += word.size();
    if (glossary.is_english(word) || glossary.has(word)) known += word.size();
  }
  return letters >= letters_to_judge &&
         static_cast<double>(known) < least_known_share * static_cast<double>(letters);
}

}  // namespace

LanguageTable::LanguageTable(const Tensors& tensors)
    : languages_(read_words(tensors, "glossary.languages")),
      glossed_(read_words(tensors, "glossary.glossed")),
      likelihoods_(tensors, "glossary.likelihoods", ngram_rows) {
  if (padded(languages_.size()) != likelihoods_.width())
    throw Error("the table of languages is malformed");
}

void LanguageTable::store(std::span<const WordShare> words, const WordIndex& glossed,
                          Tensors& tensors) {
  std::vector<std::string> languages;
  std::vector<std::vector<double>> counts;
  for (const auto& [language, word, share] : words) {
    if (languages.empty() || languages.back() != language) {
      languages.push_back(language);
      counts.emplace_back(ngram_rows, 3e-6);
    }
    std::vector<WeightedRow> features;
    append_features(word, features);
    for (const WeightedRow feature : features) counts.back()[feature.row] += share;
  }
  Matrix likelihoods(ngram_rows, languages.size());
  for (std::size_t language = 0; language < languages.size(); ++language) {
    double total = 0;
    for (const double count : counts[language]) total += count;
    for (std::size_t row = 0; row < ngram_rows; ++row)
      likelihoods[row][language] =
          static_cast<float>(std::log(ngram_rows * counts[language][row] / total));
  }
  RowTable::store(likelihoods, "glossary.likelihoods", tensors);
  tensors["glossary.languages"] = Tensor::of_text(WordIndex::of(languages).lines());
  tensors["glossary.glossed"] = Tensor::of_text(glossed.lines());
}

std::string_view LanguageTable::identify(std::string_view text, const Glossary& glossary) const {
  if (is_plainly_english(text)) return "en";
  struct Buffers {
    std::string folded;
    std::vector<std::string_view> words;
    std::vector<WeightedRow> features;
    Matrix scores;
  };
  thread_local Buffers buffers;
  auto& [folded, words, features, scores] = buffers;
  fold_spelling(text, folded);
  words.clear();
  Tokenizer tokens(folded);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (!is_digit(token.front())) break_token(token, words);
  }
  features.clear();
  std::map<std::string_view, std::size_t> by_script;
  for (const std::string_view word : words) {
    append_features(word, features);
    if (const auto language = language_of_script(word); !language.empty())
      by_script[language] += word.size();
  }
  for (const auto [language, bytes] : by_script) {
    if (2 * bytes > folded.size()) return language;
  }
  if (words.empty()) return unknown_language;
  scores.reset(1, languages_.size());
  scores[0][0] = lead_of_english;
  likelihoods_.add_rows(features, scores.data());
  const std::string_view best =
      languages_[static_cast<std::size_t>(std::ranges::max_element(scores[0]) - scores[0].begin())];
  if (is_neighbour_of(best, words)) return unknown_language;
  // A language that is far from all known ones shows in how few of its words are known.
  const bool may_be_another =
      is_glossed(best) && 2 * static_cast<std::size_t>(std::ranges::count_if(
                                  folded, [](char c) { return is_ascii(c); })) >
                              folded.size();
  return may_be_another && is_mostly_unknown(words, glossary) ? unknown_language : best;
}

}  // namespace webkind
