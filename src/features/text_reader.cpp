#include "features/text_reader.h"

#include <algorithm>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/content_words.h"
#include "features/feature_list.h"
#include "features/language.h"
#include "features/style_features.h"
#include "text/foreign_words.h"
#include "text/tokens.h"

namespace webkind {

Input TextReading::encode(const Preprocessing& preprocessing, const WordIndex& vocabulary) const {
  return encode_words(preprocessing, vocabulary);
}

std::unique_ptr<Reading> TextReading::without(const DecidingWord& word) const {
  auto rest = std::make_unique<TextReading>(*this);
  rest->silence(word.word);
  return rest;
}

std::vector<WeightedRow> TextReading::features(const Preprocessing& preprocessing) const {
  FeatureList features(preprocessing.hash_bits);
  features.reserve(words.size() + glossed_words.size());
  const bool is_hashed = hashes.size() == words.size();
  for (std::size_t i = 0; i < words.size(); ++i)
    features.add(is_hashed ? hashes[i].as_feature : hash_of(Feature::word).add(words[i]),
                 weights[i]);
  for (const auto& [word, weight] : glossed_words)
    features.add(hash_of(Feature::glossed_word).add(word), weight);
  features.merge();
  if (document != nullptr && (preprocessing.address || preprocessing.style))
    add_style(*document, preprocessing, features);
  return features.take();
}

std::unique_ptr<Reading> TextReader::read(const Document& document) const {
  auto reading = std::make_unique<TextReading>();
  if (const auto* text = dynamic_cast<const TextDocument*>(&document))
    append_passages(*text, *reading);
  if (std::ranges::all_of(reading->words, is_number)) return std::make_unique<TextReading>();
  extend(*reading);
  return reading;
}

void TextReader::append_passages(const TextDocument& document, TextReading& reading) const {
  constexpr std::size_t usual_word_bytes = 6;
  reading.document = &document;
  if (const auto& multilingual = tables().multilingual)
    reading.language =
        document.language.empty() ? language_of(document, *multilingual) : document.language;
  std::size_t bytes = 0;
  for (const Passage& passage : document.passages) bytes += passage.text.size();
  reading.words.reserve(std::min(bytes / usual_word_bytes, preprocessing().max_words));
  reading.hashes.reserve(reading.words.capacity());
  for (const Passage& passage : document.passages)
    append_words(passage.text, passage.weight, reading);
}

void TextReader::append_words(std::string_view text, float weight, TextReading& reading) const {
  // No text needs more than this for each word, and folding the rest would be wasted.
  constexpr std::size_t characters_per_word = 64;
  const std::size_t limit = preprocessing().max_words;
  if (reading.words.size() == limit) return;
  text = first_characters(text, limit * characters_per_word);
  if (tables().multilingual && (reading.language != "en" || glosses_english())) {
    append_glossed(text, weight, reading);
  } else {
    append_english(fold(text), weight, reading);
  }
}

void TextReader::append_english(std::string_view folded, float weight, Reading& reading) const {
  if (preprocessing().steps == WordSteps{.drop_stop_words = true}) {
    append_content_words(folded, preprocessing().max_words, reading);
  } else {
    preprocessor().append_words(folded, preprocessing().max_words, reading.words);
  }
  reading.weights.resize(reading.words.size(), weight);
}

void TextReader::append_glossed(std::string_view text, float weight, TextReading& reading) const {
  const Glossary& glossary = tables().multilingual->glossary;
  const bool is_foreign = reading.language != "en";
  const bool is_covered =
      is_foreign && tables().multilingual->languages.is_glossed(reading.language);
  const std::string folded = fold_spelling(text);
  std::vector<std::string_view> words;
  std::vector<Gloss> glosses;
  Tokenizer tokens(folded);
  for (auto token = tokens.next();
       !token.empty() && reading.words.size() < preprocessing().max_words; token = tokens.next()) {
    words.clear();
    break_token(token, words);
    for (const std::string_view word : words) {
      glosses.clear();
      const bool is_english = glossary.is_english(word);
      const bool is_glossed = ((is_foreign || !is_english) && glossary.gloss(word, glosses)) ||
                              (is_covered && !is_english && glossary.gloss_parts(word, glosses));
      if (!is_glossed) append_english(word, weight, reading);
      if (is_glossed) reading.glossed_words.push_back({word, weight});
      for (const Gloss& gloss : glosses) {
        if (gloss.weight > 0) append_english(gloss.english, weight * gloss.weight, reading);
      }
    }
  }
}

}  // namespace webkind
