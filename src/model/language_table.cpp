#include "model/language_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "base/hash.h"
#include "base/strings.h"
#include "model/word_lists.h"
#include "text/ascii_case.h"
#include "text/foreign_words.h"
#include "text/kernels.h"
#include "text/neighbours.h"
#include "text/small_word_set.h"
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
/// Nearly all texts fit their own language better than this, and few fit another so well.
constexpr float least_fit = -1.1F;
/// Where the glossary has no words of a language, the fit of this many features decides alone.
constexpr float least_fit_alone = -1.4F;
constexpr std::size_t features_to_judge = 60;

// The scores of the answers that no margin decides. The last two are estimates.
constexpr float score_of_plain_english = 0.999F;
constexpr float score_of_script = 0.98F;
constexpr float score_of_unknown = 0.9F;

void append_features(std::string_view word, std::vector<WeightedRow>& features) {
  const auto add = [&](RunningHash hash, float weight) {
    features.emplace_back() = {bucket_of(hash.value(), ngram_rows), weight};
  };
  add(RunningHash(1).add(word), 1);
  if (is_ascii(word)) {
    features.resize(features.size() + word.size());
    WeightedRow* added = &features[features.size() - word.size()];
    char before = ' ';
    for (std::size_t middle = 0; middle < word.size(); before = word[middle++]) {
      const char after = middle + 1 == word.size() ? ' ' : word[middle + 1];
      const RunningHash hash = RunningHash().add(before).add(word[middle]).add(after);
      added[middle] = {bucket_of(hash.value(), ngram_rows), trigram_weight};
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
/// weighed. Most of the web is, and this takes a tenth of the time. With `throughout`, each quarter
/// of a longer text must have one, since a notice can have enough for the whole.
bool is_plainly_english(std::string_view text, bool throughout) {
  static const SmallWordSet small_words(
      "the and of to that with this are you from have your for is it by our which");
  thread_local std::string buffer;
  buffer.clear();
  append_lower(buffer, text);
  const std::string_view lower = buffer.append(PackedWord::most_bytes, ' ');
  const std::span runs = find_runs(text, RunsOf::letters_or_digits);
  const std::size_t words = runs.size();
  std::size_t small = 0;
  std::uint32_t kinds = 0;
  std::uint32_t quarters = 0;
  const auto quarter_step = static_cast<std::uint32_t>((4U << 16U) / (text.size() + 1));
  for (const Run run : runs) {
    // No small word has eight letters, so those tell a longer word from all of them.
    const std::uint64_t letters =
        PackedWord::at(&lower[run.start], std::min<std::size_t>(run.size(), 8)).low;
    const unsigned number = small_words.number_of(PackedWord{letters}.key());
    const auto is_small = static_cast<std::uint32_t>(number != 0);
    small += is_small;
    kinds |= (1U << number) >> 1U;
    quarters |= is_small << ((run.start * quarter_step) >> 16U);
  }
  constexpr std::size_t longer_text = 40;
  if (throughout && words >= longer_text && quarters != 0b1111U) return false;
  std::uint32_t wide_bytes = 0;
  for (const char byte : text) wide_bytes += static_cast<unsigned char>(byte) >> 7U;
  // Dutch and Danish have some of these words, but not the first two.
  return (kinds & 3U) != 0 && std::popcount(kinds) >= 5 && 7 * small >= words &&
         std::size_t{30} * wide_bytes < text.size();
}

void find_words(std::string_view folded, std::vector<std::string_view>& words) {
  words.clear();
  for (const Run run : find_runs(folded, RunsOf::words)) {
    const std::string_view bytes = folded.substr(run.start, run.size());
    if (is_ascii(bytes)) {
      if (!is_digit(bytes.front())) words.push_back(bytes);
      continue;
    }
    // Only Tokenizer can tell which characters beyond ASCII are letters.
    Tokenizer tokens(bytes);
    for (auto token = tokens.next(); !token.empty(); token = tokens.next())
      break_token(token, words);
  }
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

/// Naive Bayes is far too sure of itself, so a logistic regression gives the score. It was fitted
/// to the odd lines of HPLT's texts, whole and cut short, and to messages of programs in 90
/// languages.
float score_of_language(float margin, std::size_t features, float fit) {
  const float log_features = std::log(static_cast<float>(features));
  const float logit = (1.78F * std::log1p(margin)) + (0.1F * log_features) +
                      (0.42F * std::min(fit + 0.5F, 0.0F) * log_features) - 1.22F;
  return 1 / (1 + std::exp(-logit));
}

}  // namespace

LanguageTable::LanguageTable(const Tensors& tensors)
    : languages_(read_words(tensors, "glossary.languages")),
      glossed_(read_words(tensors, "glossary.glossed")),
      likelihoods_(tensors, "glossary.likelihoods", ngram_rows),
      usual_likelihoods_(languages_.size()) {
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

float LanguageTable::usual_likelihood_in(std::size_t language) const {
  if (const float known = usual_likelihoods_[language]; known != 0) return known;
  double sum = 0;
  double total = 0;
  for (std::size_t row = 0; row < ngram_rows; ++row) {
    const float likelihood = likelihoods_.at(row, language);
    const double share = std::exp(likelihood);
    sum += share * likelihood;
    total += share;
  }
  return usual_likelihoods_[language] = static_cast<float>(sum / total);
}

float LanguageTable::fit_of(std::span<const WeightedRow> features, std::size_t language) const {
  float sum = 0;
  for (const WeightedRow feature : features) sum += likelihoods_.at(feature.row, language);
  return (sum / static_cast<float>(features.size())) - usual_likelihood_in(language);
}

Language LanguageTable::identify(std::string_view text, const Glossary& glossary,
                                 Rules rules) const {
  const bool is_of_opening = rules == Rules::of_opening;
  if (is_plainly_english(text, !is_of_opening)) return {"en", score_of_plain_english};
  struct Buffers {
    std::string folded;
    std::vector<std::string_view> words;
    std::vector<WeightedRow> features;
    std::vector<kernels::ScaledRow> rows;
    Matrix scores;
  };
  thread_local Buffers buffers;
  auto& [folded, words, features, rows, scores] = buffers;
  fold_spelling(text, folded);
  find_words(folded, words);
  features.clear();
  std::map<std::string_view, std::size_t> by_script;
  for (const std::string_view word : words) {
    append_features(word, features);
    if (const auto language = language_of_script(word); !language.empty())
      by_script[language] += word.size();
  }
  for (const auto [language, bytes] : by_script) {
    if (2 * bytes > folded.size()) return {language, score_of_script};
  }
  if (words.empty()) return {unknown_language, 1};
  scores.reset(1, languages_.size());
  scores[0][0] = lead_of_english;
  rows.resize(features.size());
  std::ranges::transform(features, rows.begin(), [table = likelihoods_.view()](WeightedRow each) {
    return table.scaled(each);
  });
  kernels::add_many_rows(rows, likelihoods_.width(), scores.data());
  const std::span logits = scores[0];
  const auto best = static_cast<std::size_t>(std::ranges::max_element(logits) - logits.begin());
  const std::string_view code = languages_[best];
  const float fit = fit_of(features, best);
  const auto is_far_from_all = [&] {
    if (!is_glossed(code))
      return !is_of_opening && features.size() >= features_to_judge && fit < least_fit_alone;
    const auto plain = std::ranges::count_if(folded, [](char c) { return is_ascii(c); });
    return (is_of_opening || fit < least_fit) && 2 * plain > std::ssize(folded) &&
           is_mostly_unknown(words, glossary);
  };
  const std::size_t of_neighbour = words_of_neighbour(code, words);
  if (of_neighbour >= 2 || is_far_from_all()) return {unknown_language, score_of_unknown};
  const float best_logit = std::exchange(logits[best], -1e9F);
  const float score =
      score_of_language(best_logit - std::ranges::max(logits), features.size(), fit);
  // One word of a neighbour may be a name or a loan, so either language may be right.
  return {code, of_neighbour == 0 ? score : score / 2};
}

}  // namespace webkind
