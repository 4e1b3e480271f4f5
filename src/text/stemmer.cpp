#include "text/stemmer.h"

#include <algorithm>
#include <initializer_list>

#include "base/strings.h"

namespace webkind {
namespace {

struct Rule {
  std::string_view suffix;
  std::string_view replacement;
};

/// 'c' for each consonant and 'v' for each vowel; a 'y' after a consonant is a vowel.
std::string shape_of(std::string_view word) {
  std::string shape;
  for (const char letter : word) {
    const bool is_vowel =
        contains("aeiou", {&letter, 1}) || (letter == 'y' && shape.ends_with('c'));
    shape += is_vowel ? 'v' : 'c';
  }
  return shape;
}

/// Porter's m: how often a consonant follows a vowel.
std::size_t measure(std::string_view stem) {
  const std::string shape = shape_of(stem);
  std::size_t count = 0;
  for (std::size_t i = 1; i < shape.size(); ++i)
    count += shape[i - 1] == 'v' && shape[i] == 'c' ? 1 : 0;
  return count;
}

bool has_vowel(std::string_view stem) { return contains(shape_of(stem), "v"); }

bool ends_in_double_consonant(std::string_view stem) {
  return stem.size() > 1 && stem.back() == stem[stem.size() - 2] && shape_of(stem).ends_with('c');
}

bool ends_in_short_syllable(std::string_view stem) {
  return shape_of(stem).ends_with("cvc") && !contains("wxy", stem.substr(stem.size() - 1));
}

/// Only the first rule whose suffix matches is tried, so longer suffixes must come first.
template <class Condition>
bool apply(std::string& word, std::initializer_list<Rule> rules, Condition holds_for_stem) {
  const auto* rule =
      std::ranges::find_if(rules, [&](const Rule& each) { return word.ends_with(each.suffix); });
  if (rule == rules.end()) return false;
  const std::size_t stem_length = word.size() - rule->suffix.size();
  if (!holds_for_stem(std::string_view(word).substr(0, stem_length))) return false;
  word.replace(stem_length, rule->suffix.size(), rule->replacement);
  return true;
}

bool always(std::string_view /*stem*/) { return true; }
bool has_syllable(std::string_view stem) { return measure(stem) > 0; }
bool has_two_syllables(std::string_view stem) { return measure(stem) > 1; }

void remove_inflection(std::string& word) {
  apply(word, {{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s", ""}}, always);
  if (word.ends_with("eed")) {
    apply(word, {{"eed", "ee"}}, has_syllable);
  } else if (apply(word, {{"ed", ""}, {"ing", ""}}, has_vowel) &&
             !apply(word, {{"at", "ate"}, {"bl", "ble"}, {"iz", "ize"}}, always)) {
    if (ends_in_double_consonant(word)) {
      if (!contains("lsz", {&word.back(), 1})) word.pop_back();
    } else if (measure(word) == 1 && ends_in_short_syllable(word)) {
      word += 'e';
    }
  }
  apply(word, {{"y", "i"}}, has_vowel);
}

void shorten_compound_suffix(std::string& word) {
  apply(word, {{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"},   {"anci", "ance"},
               {"izer", "ize"},    {"abli", "able"},   {"alli", "al"},     {"entli", "ent"},
               {"eli", "e"},       {"ousli", "ous"},   {"ization", "ize"}, {"ation", "ate"},
               {"ator", "ate"},    {"alism", "al"},    {"iveness", "ive"}, {"fulness", "ful"},
               {"ousness", "ous"}, {"aliti", "al"},    {"iviti", "ive"},   {"biliti", "ble"}},
        has_syllable);
  apply(word,
        {{"icate", "ic"},
         {"ative", ""},
         {"alize", "al"},
         {"iciti", "ic"},
         {"ical", "ic"},
         {"ful", ""},
         {"ness", ""}},
        has_syllable);
}

void remove_last_suffix(std::string& word) {
  const bool ends_in_ion = word.ends_with("ion");
  apply(word,
        {{"al", ""},
         {"ance", ""},
         {"ence", ""},
         {"er", ""},
         {"ic", ""},
         {"able", ""},
         {"ible", ""},
         {"ant", ""},
         {"ement", ""},
         {"ment", ""},
         {"ent", ""},
         {"ion", ""},
         {"ou", ""},
         {"ism", ""},
         {"ate", ""},
         {"iti", ""},
         {"ous", ""},
         {"ive", ""},
         {"ize", ""}},
        [&](std::string_view stem) {
          return has_two_syllables(stem) &&
                 (!ends_in_ion || stem.ends_with('s') || stem.ends_with('t'));
        });
}

void tidy_ending(std::string& word) {
  apply(word, {{"e", ""}}, [](std::string_view stem) {
    return has_two_syllables(stem) || (has_syllable(stem) && !ends_in_short_syllable(stem));
  });
  if (word.ends_with("ll") && has_two_syllables(word)) word.pop_back();
}

}  // namespace

std::string porter_stem(std::string_view word) {
  std::string stem(word);
  if (word.size() <= 2 || !std::ranges::all_of(word, is_lower)) return stem;
  remove_inflection(stem);
  shorten_compound_suffix(stem);
  remove_last_suffix(stem);
  tidy_ending(stem);
  return stem;
}

}  // namespace webkind
