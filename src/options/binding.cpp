#include "options/binding.h"

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "webkind/error.h"

namespace webkind {
namespace {

template <class Number>
void parse_number(const std::string& word, Number& value, const char* what) {
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc() || stop != end) throw UsageError("'" + word + "' is not " + what);
}

template <class Value, class Parse>
Binding binding_to_map(std::map<std::string, Value>& variable, std::string_view hint, Parse add) {
  return {.arity = Binding::Arity::several,
          .hint = hint,
          .variable = &variable,
          .parse =
              [&variable, add](const Binding::Words& words) {
                variable.clear();
                std::ranges::for_each(words, add);
              },
          .print =
              [&variable] {
                Binding::Words words;
                for (const auto& [key, value] : variable)
                  words.push_back(key + '=' + word_of(value));
                return words;
              }};
}

}  // namespace

void parse_word(const std::string& word, bool& value) {
  value = word == "1" || (word != "0" && parse_choice(word, {"false", "true"}) == 1);
}
void parse_word(const std::string& word, int& value) {
  parse_number(word, value, "a whole number");
}
void parse_word(const std::string& word, std::size_t& value) {
  parse_number(word, value, "a whole number");
}
void parse_word(const std::string& word, float& value) { parse_number(word, value, "a number"); }
void parse_word(const std::string& word, double& value) { parse_number(word, value, "a number"); }

std::size_t parse_choice(const std::string& word, const Binding::Words& choices) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  std::string names;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (std::ranges::equal(word, choices[i], {}, lower, lower)) return i;
    names += (i == 0 ? "" : ", ") + choices[i];
  }
  throw UsageError("'" + word + "' is none of " + names);
}

std::string shortest_text_of(double number) {
  constexpr int digits = 15;
  // A float that was widened has noise past its seventh digit.
  const bool is_float = static_cast<float>(number) == number && number < 1;
  std::array<char, 32> text{};
  return {text.data(),
          is_float
              ? std::to_chars(text.begin(), text.end(), static_cast<float>(number)).ptr
              : std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits)
                    .ptr};
}

Binding binding_to(std::map<std::string, std::string>& variable) {
  return binding_to_map(variable, "ROLE=NAME", [&variable](const std::string& pair) {
    const std::size_t sign = pair.find('=');
    if (sign == std::string::npos) throw UsageError("it takes ROLE=NAME, such as url=Website");
    variable[pair.substr(0, sign)] = pair.substr(sign + 1);
  });
}

Binding binding_to(std::map<std::string, double>& variable) {
  return binding_to_map(variable, "[LABEL=]SHARE", [&variable](const std::string& pair) {
    const std::size_t sign = pair.rfind('=');
    parse_number(pair.substr(sign + 1),
                 variable[sign == std::string::npos ? "" : pair.substr(0, sign)],
                 "a share, as in Kids=0.01");
  });
}

Binding or_none(Binding list) {
  list.hint = "WORD,...";
  list.choices.insert(list.choices.begin(), "none");
  list.parse = [parse = std::move(list.parse), choices = list.choices](Binding::Words words) {
    std::erase_if(words, [&](const std::string& word) { return parse_choice(word, choices) == 0; });
    parse(words);
  };
  return list;
}

Binding not_empty(Binding text) {
  text.parse = [parse = std::move(text.parse)](const Binding::Words& words) {
    if (words.back().empty()) throw UsageError("it is empty");
    parse(words);
  };
  return text;
}

Binding within(Binding number, double least, double most) {
  number.parse = [parse = std::move(number.parse), least, most](const Binding::Words& words) {
    double value = 0;
    parse_word(words.back(), value);
    if (std::isnan(value) || value < least || value > most)
      throw UsageError("it must be from " + word_of(least) + " to " + word_of(most));
    parse(words);
  };
  return number;
}

}  // namespace webkind
