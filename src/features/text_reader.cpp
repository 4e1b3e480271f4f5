#include "features/text_reader.h"

#include <algorithm>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/feature_list.h"
#include "features/language.h"
#include "features/style_features.h"
#include "text/content_words.h"
#include "text/foreign_words.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Takes enough words that their look-ups can overlap, and notes where those of each token end.
/// Returns false where there are no more.
bool take_some_words(Tokenizer& tokenizer, std::vector<std::string_view>& words,
                     std::vector<std::size_t>& token_ends) {
  constexpr std::size_t enough_words = 32;
  words.clear();
  token_ends.clear();
  while (words.size() < enough_words) {
    const std::string_view token = tokenizer.next();
    if (token.empty()) break;
    break_token(token, words);
    token_ends.push_back(words.size());
  }
  return !words.empty();
}

}  // namespace

void TextTokens::clear() {
  Tokens::clear();
  glossed_words.clear();
  wording.clear();
  document = nullptr;
}

std::unique_ptr<Tokens> TextTokens::without(const DecidingWord& word) const {
  auto rest = std::make_unique<TextTokens>(*this);
  rest->silence(word.word);
  rest->wording.silence(word.word);
  return rest;
}

void TextTokens::encode_words(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                              Input& input) const {
  Tokens::encode_words(preprocessing, vocabulary, input);
  if (preprocessing.hash_bits == 0) return;
  FeatureList& features = FeatureList::of_thread(preprocessing.hash_bits);
  const std::span added = features.append(words.size());
  const std::uint64_t rows = features.rows();
  for (std::size_t i = 0, first = 0; i < added.size(); first = input.word_ends[i++]) {
    const std::uint32_t row = input.rows[first].row;
    const std::uint32_t hash = row < vocabulary.size()
                                   ? vocabulary.feature_of(row)
                                   : hash_of(Feature::word).add(words[i]).value();
    added[i] = {bucket_of(hash, rows), weights[i]};
  }
  for (const auto [word, weight] : glossed_words)
    features.add(hash_of(Feature::glossed_word).add(word), weight);
  features.merge();
  features.copy_to(input.features);
}

void TextTokens::add_features(const Preprocessing& preprocessing, FeatureList& features) const {
  if (document != nullptr && (preprocessing.address || preprocessing.style))
    add_style(*document, preprocessing, features);
  if (!preprocessing.verbatim) return;
  features.end_group(1);
  wording.add_features(features);
}

void TextReader::read_into(const Document& document, std::unique_ptr<Tokens>& slot) const {
  auto& tokens = start<TextTokens>(slot);
  if (const auto* text = dynamic_cast<const TextDocument*>(&document)) {
    append_passages(*text, tokens);
    if (preprocessing().verbatim) tokens.wording.read(text->passages);
  }
  if (!std::ranges::all_of(tokens.words, is_number)) {
    extend(tokens);
  } else if (tokens.wording.tokens().empty()) {
    tokens.clear();
  } else {
    tokens.hold_no_word();
  }
}

void TextReader::append_passages(const TextDocument& document, TextTokens& tokens) const {
  constexpr std::size_t usual_word_bytes = 6;
  tokens.document = &document;
  if (tables().multilingual) tokens.language = language_in(document);
  std::size_t bytes = 0;
  for (const Passage& passage : document.passages) bytes += passage.text.size();
  // A foreign word gives up to three glosses, so even a text of this length can reach the limit.
  if (preprocessing().sampled && document.passages.size() == 1 &&
      bytes > usual_word_bytes / 2 * preprocessing().max_words) {
    append_throughout(document.passages.front(), tokens);
    return;
  }
  for (const Passage& passage : document.passages)
    append_words(passage.text, passage.weight, tokens);
}

std::string_view TextReader::language_in(const TextDocument& document) const {
  const bool is_sampled = preprocessing().sampled;
  if (!document.language.empty() && (is_sampled || !document.is_language_sampled))
    return document.language;
  return is_sampled ? language_of(document, *tables().multilingual).code
                    : language_of_opening(document, *tables().multilingual);
}

void TextReader::append_throughout(Passage passage, TextTokens& tokens) const {
  constexpr std::size_t parts = 16;
  std::size_t start = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t end = word_boundary(passage.text, passage.text.size() * (part + 1) / parts);
    if (end <= start) continue;
    const std::size_t taken = tokens.words.size();
    append_up_to(taken + ((preprocessing().max_words - taken) / (parts - part)),
                 {passage.text.substr(start, end - start), passage.weight}, tokens);
    start = end;
  }
}

void TextReader::append_words(std::string_view text, float weight, TextTokens& tokens) const {
  append_up_to(preprocessing().max_words, {text, weight}, tokens);
}

void TextReader::append_up_to(std::size_t limit, Passage passage, TextTokens& tokens) const {
  // No text needs more than this for each word, and folding the rest would be wasted.
  constexpr std::size_t characters_per_word = 64;
  if (tokens.words.size() >= limit) return;
  const std::size_t wanted = limit - (preprocessing().sampled ? tokens.words.size() : 0);
  const bool is_glossed = tables().multilingual && (tokens.language != "en" || glosses_english());
  std::string_view rest = first_characters(passage.text, wanted * characters_per_word);
  // Most texts need far less, so a long one is read a piece at a time.
  constexpr std::size_t usual_bytes_per_word = 12;
  while (!rest.empty() && tokens.words.size() < limit) {
    passage.text =
        rest.substr(0, rest.find(' ', (limit - tokens.words.size() + 1) * usual_bytes_per_word));
    rest.remove_prefix(passage.text.size());
    if (is_glossed) {
      append_glossed(limit, passage, tokens);
    } else {
      append_english(limit, passage, tokens);
    }
  }
}

void TextReader::append_english(std::size_t limit, Passage passage, Tokens& tokens) const {
  if (only_drops_stop_words_) {
    append_content_words(passage.text, limit, tokens.words, tokens.keys);
    tokens.weights.resize(tokens.words.size(), passage.weight);
    return;
  }
  thread_local std::string folded;
  folded.clear();
  append_folded(passage.text, folded);
  append_folded_words(limit, {folded, passage.weight}, tokens);
}

void TextReader::append_folded_words(std::size_t limit, Passage folded, Tokens& tokens) const {
  if (only_drops_stop_words_) {
    append_content_word(folded.text, limit, tokens.words, tokens.keys);
  } else {
    preprocessor().append_words(folded.text, limit, tokens.words);
  }
  while (tokens.weights.size() < tokens.words.size()) tokens.weights.push_back(folded.weight);
}

void TextReader::append_glossed(std::size_t limit, Passage passage, TextTokens& tokens) const {
  const auto [text, weight] = passage;
  const Glossary& glossary = tables().multilingual->glossary;
  const bool is_foreign = tokens.language != "en";
  const bool is_covered =
      is_foreign && tables().multilingual->languages.is_glossed(tokens.language);
  struct Buffers {
    std::string folded;
    std::vector<std::string_view> words;
    std::vector<std::size_t> token_ends;
    std::vector<Gloss> glosses;
  };
  thread_local Buffers buffers;
  auto& [folded, words, token_ends, glosses] = buffers;
  const auto append_word = [&](std::string_view word) {
    glosses.clear();
    const bool is_english = glossary.is_english(word);
    if (((is_foreign || !is_english) && glossary.gloss(word, glosses)) ||
        (is_covered && !is_english && glossary.gloss_parts(word, glosses))) {
      tokens.glossed_words.push_back({word, weight});
    } else {
      append_folded_words(limit, {word, weight}, tokens);
    }
    for (const Gloss& gloss : glosses) {
      if (gloss.weight > 0)
        append_folded_words(limit, {gloss.english, weight * gloss.weight}, tokens);
    }
  };
  fold_spelling(text, folded);
  for (Tokenizer tokenizer(folded);
       tokens.words.size() < limit && take_some_words(tokenizer, words, token_ends);) {
    glossary.prefetch(words);
    for (std::size_t start = 0; const std::size_t end : token_ends) {
      if (tokens.words.size() >= limit) return;
      for (; start < end; ++start) append_word(words[start]);
    }
  }
}

}  // namespace webkind
