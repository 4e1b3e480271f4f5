#include "classify/reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/hash.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "classify/features.h"
#include "classify/language.h"
#include "text/foreign_words.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Beyond this a path is mostly identifiers, which would drown the host.
constexpr std::size_t path_characters = 160;
constexpr std::size_t usual_word_bytes = 6;
/// Even plain English has names and numbers; below this share of known words, doubt sets in.
constexpr float familiar_share = 0.7F;

/// The forms paper counts a form of fewer words as short.
constexpr std::size_t few_words = 10;
/// Against 1 for a word of the text, where words are weighed.
constexpr float added_word_weight = 0.2F;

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

bool is_number(const std::string& word) { return is_digit(word.front()); }

}  // namespace

Reader::Reader(Kind kind, Preprocessing preprocessing, WordTables tables)
    : kind_(kind),
      preprocessing_(std::move(preprocessing)),
      tables_(std::move(tables)),
      preprocessor_(preprocessing_.steps, tables_.dictionary, tables_.lexicon) {}

bool Reader::covers(std::string_view language) const {
  return !tables_.multilingual || language.empty() ||
         tables_.multilingual->languages.is_glossed(language) ||
         is_among(language, preprocessing_.own_languages);
}

Reading Reader::read(const Evidence& evidence) const {
  if (kind_ == Kind::image) return {.image_features = evidence.image_features};
  if (kind_ != Kind::url) return read_text(evidence);
  return evidence.url ? read_url(*evidence.url) : Reading();
}

Reading Reader::read_url(const Url& url) const {
  const std::string_view host = url.host_is_ip_address ? "" : without_www(url.host);
  std::string path = fold(first_characters(url.path, path_characters));

  Reading reading;
  std::vector<std::string>& words = reading.words;
  words.reserve(16);
  const std::size_t limit = preprocessing_.max_words;
  const std::size_t suffix = std::min(host.rfind('.'), host.size());
  append_runs(host.substr(0, suffix), words);
  if (suffix < host.size()) words.emplace_back(host.substr(suffix));
  // Without a linear part, a site whose name was taken apart could not be known by it.
  if (preprocessing_.steps.split_words && preprocessing_.hash_bits == 0 && suffix < host.size()) {
    const std::string_view name =
        host.substr(0, suffix).substr(host.substr(0, suffix).rfind('.') + 1);
    if (!name.empty() && !is_among(name, words)) words.emplace_back(name);
  }
  const std::size_t host_words = words.size();
  words.emplace_back("/");
  append_runs(path, words);
  if (words.size() == host_words + 1) words.pop_back();
  if (words.size() > limit) words.resize(limit);
  if (host_words == 0 &&
      (words.empty() || std::all_of(words.begin() + 1, words.end(), is_number))) {
    return {};
  }
  reading.host = host;
  reading.path = std::move(path);
  reading.host_words = host_words;
  return reading;
}

void Reader::append_words(std::string_view text, float weight, Reading& reading) const {
  // No text needs more than this for each word, and folding the rest would be wasted.
  constexpr std::size_t characters_per_word = 64;
  const std::size_t limit = preprocessing_.max_words;
  if (reading.words.size() == limit) return;
  text = first_characters(text, limit * characters_per_word);
  // The few words of a form do not show its language, so each is looked up.
  if (tables_.multilingual && (reading.language != "en" || kind_ == Kind::form)) {
    append_glossed(text, weight, reading);
  } else {
    append_english(fold(text), weight, reading);
  }
}

void Reader::append_english(std::string_view folded, float weight, Reading& reading) const {
  preprocessor_.append_words(folded, preprocessing_.max_words, reading.words);
  reading.weights.resize(reading.words.size(), weight);
}

void Reader::append_glossed(std::string_view text, float weight, Reading& reading) const {
  const Glossary& glossary = tables_.multilingual->glossary;
  const bool is_foreign = reading.language != "en";
  const bool is_covered =
      is_foreign && tables_.multilingual->languages.is_glossed(reading.language);
  const std::string folded = fold_spelling(text);
  std::vector<std::string_view> words;
  std::vector<Gloss> glosses;
  Tokenizer tokens(folded);
  for (auto token = tokens.next();
       !token.empty() && reading.words.size() < preprocessing_.max_words; token = tokens.next()) {
    words.clear();
    break_token(token, words);
    for (const std::string_view word : words) {
      glosses.clear();
      const bool is_english = glossary.is_english(word);
      const bool is_glossed = ((is_foreign || !is_english) && glossary.gloss(word, glosses)) ||
                              (is_covered && !is_english && glossary.gloss_parts(word, glosses));
      if (!is_glossed) append_english(word, weight, reading);
      if (is_glossed) reading.glossed_words.push_back({std::string(word), weight});
      for (const Gloss& gloss : glosses) {
        if (gloss.weight > 0) append_english(gloss.english, weight * gloss.weight, reading);
      }
    }
  }
}

void Reader::append_runs(std::string_view folded, std::vector<std::string>& words) const {
  const std::size_t limit = preprocessing_.max_words;
  std::vector<std::string_view> glosses;
  Tokenizer runs(folded);
  for (auto run = runs.next(); !run.empty() && words.size() < limit; run = runs.next()) {
    const bool is_english = preprocessor_.append_token(run, words);
    if (!is_english && tables_.multilingual) tables_.multilingual->glossary.gloss_run(run, glosses);
  }
  for (const std::string_view gloss : glosses) words.emplace_back(gloss);
  if (words.size() > limit) words.resize(limit);
}

std::vector<Mark> Reader::with_glosses(const std::vector<Mark>& marks) const {
  if (!tables_.multilingual) return marks;
  std::vector<Mark> all;
  for (const Mark& mark : marks) {
    all.push_back(mark);
    if (!is_among(mark.aspect, std::array{Aspect::action, Aspect::name, Aspect::button,
                                          Aspect::label, Aspect::link}))
      continue;
    std::vector<std::string_view> glosses;
    Tokenizer runs(mark.text);
    for (auto run = runs.next(); !run.empty() && glosses.size() < preprocessing_.max_words;
         run = runs.next())
      tables_.multilingual->glossary.gloss_run(run, glosses);
    if (!glosses.empty()) all.push_back({mark.aspect, join({glosses.begin(), glosses.end()}, " ")});
  }
  return all;
}

Reading Reader::read_text(const Evidence& evidence) const {
  Reading reading;
  if (tables_.multilingual && !evidence.passages.empty())
    reading.language = evidence.language.empty() ? language_of(evidence, *tables_.multilingual)
                                                 : evidence.language;
  std::size_t bytes = 0;
  for (const Passage& passage : evidence.passages) bytes += passage.text.size();
  reading.words.reserve(std::min(bytes / usual_word_bytes, preprocessing_.max_words));
  for (const Passage& passage : evidence.passages)
    append_words(passage.text, passage.weight, reading);
  if (preprocessing_.page_title && reading.words.size() < few_words) {
    append_words(evidence.page_title, 1, reading);
  }
  if (preprocessing_.markup) reading.marks = with_glosses(evidence.marks);
  if (std::ranges::all_of(reading.words, is_number)) {
    if (reading.marks.empty()) return {};
    // A network needs a word, and none knows this one.
    reading.words = {no_word};
    reading.weights = {1};
  }
  extend(reading);
  return reading;
}

void Reader::extend(Reading& reading) const {
  if (!tables_.extension) return;
  const std::size_t own_words = reading.words.size();
  tables_.extension->extend(reading.words, *tables_.lexicon, preprocessing_.extension_rounds,
                            preprocessing_.max_words);
  reading.added_words = reading.words.size() - own_words;
  reading.weights.resize(reading.words.size(), added_word_weight);
}

Input Reader::encode(const Reading& reading, const WordIndex& vocabulary) const {
  if (kind_ == Kind::image) return {.image_features = reading.image_features};
  std::size_t rows = reading.words.size();
  thread_local std::vector<RunningHash> hashes;
  hashes.clear();
  for (const std::string& word : reading.words) {
    vocabulary.prefetch(hashes.emplace_back().add(word));
    if (preprocessing_.character_rows > 0) rows += 2 * word.size();
  }
  // The features come between, while the vocabulary's slots are on their way.
  Input input{.features = features_of(reading, kind_, preprocessing_),
              .word_weights = reading.weights};
  input.rows.reserve(rows);
  input.word_ends.reserve(reading.words.size());
  const auto unknown = static_cast<std::uint32_t>(vocabulary.size());
  float known_words = 0;
  float all_words = 0;
  for (const std::string& word : reading.words) {
    const std::uint32_t row = std::min(vocabulary.number_of(hashes[input.length()]), unknown);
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
