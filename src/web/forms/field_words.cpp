#include "web/forms/field_words.h"

#include <algorithm>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"

namespace webkind {

std::string words_in(std::string_view text) {
  std::string spaced;
  for (const char c : first_characters(text, 2 * label_characters)) {
    if (is_upper(c) && !spaced.empty() && is_lower(spaced.back())) spaced += ' ';
    spaced += c;
  }
  spaced = fold(spaced);
  std::ranges::replace_if(spaced, [](char c) { return is_ascii(c) && !is_letter(c); }, ' ');
  return ' ' + collapsed(spaced) + ' ';
}

std::string caption_words(const FormField& field) {
  return words_in(field.label.empty() ? field.placeholder : field.label);
}

std::string name_words(const FormField& field) { return words_in(field.name) + words_in(field.id); }

Phrases::Phrases(std::string_view list) {
  for (const std::string_view phrase : split(list, ",")) {
    std::string& words = phrases_.emplace_back(words_in(phrase));
    if (phrase.ends_with('*')) words.pop_back();
    if (phrase.starts_with('*')) words.erase(0, 1);
  }
}

bool Phrases::are_in(std::string_view words) const {
  return std::ranges::any_of(phrases_, [&](const auto& phrase) { return contains(words, phrase); });
}

bool Phrases::include(std::string_view words) const { return is_among(words, phrases_); }

}  // namespace webkind
