#include "features/language.h"

#include <algorithm>
#include <string>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"

namespace webkind {
namespace {

constexpr std::size_t language_sample_bytes = 700;
constexpr std::size_t language_window_bytes = 100;
/// Shorter passages are mostly menus and names.
constexpr std::size_t bytes_of_sentence = 40;

/// Appends about `bytes` of the text, from the middles of equal parts.
void append_windows(std::string_view text, std::size_t bytes, std::string& sample) {
  if (text.size() <= bytes) {
    sample.append(text) += ' ';
    return;
  }
  const std::size_t windows = std::max<std::size_t>(bytes / language_window_bytes, 1);
  const std::size_t width = bytes / windows;
  const std::size_t margin = ((text.size() / windows) - width) / 2;
  for (std::size_t window = 0; window < windows; ++window) {
    const std::size_t offset = (text.size() * window / windows) + margin;
    const std::size_t start = word_boundary(text, offset);
    sample.append(text.substr(start, word_boundary(text, offset + width) - start)) += ' ';
  }
}

/// No word of a language in ASCII is this long, but an address, encoded data or filler is.
constexpr std::size_t long_token_bytes = 40;

bool is_long_token(std::string_view token) {
  return token.size() >= long_token_bytes && is_ascii(token);
}

/// Does as `append_windows`, but samples the rest of the text where a window falls into a long
/// token.
void append_sample(std::string_view text, std::size_t bytes, std::string& sample) {
  const std::size_t start = sample.size();
  append_windows(text, bytes, sample);
  bool has_long_token = false;
  for (std::size_t at = start; at < sample.size(); at += long_token_bytes) {
    const std::string_view part = std::string_view(sample).substr(at, long_token_bytes);
    has_long_token =
        has_long_token || (!contains(part, " ") && !contains(part, "\n") && is_long_token(part));
  }
  if (!has_long_token) return;
  std::string words;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view token(rest.begin(), std::ranges::find_if(rest, is_space));
    if (!token.empty() && !is_long_token(token)) words.append(token) += ' ';
    rest.remove_prefix(std::min(token.size() + 1, rest.size()));
  }
  if (words.empty()) return;
  sample.resize(start);
  append_windows(words, bytes, sample);
}

/// A title weighs much for the topic, but says no more of the language than any other line.
double say_in_language(const Passage& passage) {
  return static_cast<double>(passage.text.size()) * std::clamp<double>(passage.weight, 0.001, 1) *
         (passage.text.size() < bytes_of_sentence ? 0.2 : 1);
}

}  // namespace

Language language_of(const TextDocument& text, const Multilingual& tables) {
  if (text.passages.empty()) return {};
  std::size_t all_bytes = 0;
  double all_say = 1e-9;
  for (const Passage& passage : text.passages) {
    all_bytes += passage.text.size();
    all_say += say_in_language(passage);
  }
  thread_local std::string sample;
  sample.clear();
  // Each passage earns its share of the sample. One that takes a whole window for a smaller share
  // leaves a debt to those that follow.
  double earned = all_bytes <= language_sample_bytes ? language_sample_bytes : 0.5;
  for (const Passage& passage : text.passages) {
    earned += language_sample_bytes * say_in_language(passage) / all_say;
    if (earned <= 0) continue;
    const std::size_t bytes = std::min(
        passage.text.size(), std::max(language_window_bytes, static_cast<std::size_t>(earned)));
    append_sample(trim(passage.text), bytes, sample);
    earned -= static_cast<double>(bytes);
  }
  return tables.language_of(sample);
}

std::string_view language_of_opening(const TextDocument& text, const Multilingual& tables) {
  if (text.passages.empty()) return {};
  constexpr std::size_t characters_of_passage = 250;
  const bool is_alone = text.passages.size() == 1;
  thread_local std::string sample;
  sample.clear();
  for (const bool takes_sentences : {true, false}) {
    for (const Passage& passage : text.passages) {
      if (sample.size() >= language_sample_bytes) break;
      if ((passage.text.size() >= bytes_of_sentence) == takes_sentences)
        sample.append(first_characters(
            passage.text, is_alone ? language_sample_bytes : characters_of_passage)) += ' ';
    }
  }
  return tables.languages.identify(sample, tables.glossary, LanguageTable::Rules::of_opening).code;
}

}  // namespace webkind
