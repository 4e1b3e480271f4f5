#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "webkind/error.h"

namespace webkind {

/// Ties an option to the variable that holds its value. Values cross as words, whether they come
/// from a command line, a settings file or Python.
struct Binding {
  using Words = std::vector<std::string>;

  enum class Arity : std::uint8_t {
    /// The value is "true" or "false", and the flag takes no argument.
    flag,
    /// A flag that is unset by default, so it has a second spelling with "no-" in front.
    flag_pair,
    one,
    several
  };

  Arity arity = Arity::one;
  /// Stands for the value in the help, as "FILE" does.
  std::string_view hint;
  Words choices;
  bool is_path = false;
  const void* variable = nullptr;
  /// Replaces the value. Throws UsageError with the cause alone.
  std::function<void(const Words&)> parse;
  std::function<Words()> print;
};

/// The overloads of `parse_word` throw UsageError with the cause alone.
void parse_word(const std::string& word, bool& value);
void parse_word(const std::string& word, int& value);
void parse_word(const std::string& word, std::size_t& value);
void parse_word(const std::string& word, float& value);
void parse_word(const std::string& word, double& value);
inline void parse_word(const std::string& word, std::string& value) { value = word; }
inline void parse_word(const std::string& word, std::filesystem::path& value) { value = word; }

/// Gives the index of `word` among `choices`, in any letter case.
std::size_t parse_choice(const std::string& word, const Binding::Words& choices);

std::string shortest_text_of(double number);

template <class Value>
std::string word_of(const Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return shortest_text_of(static_cast<double>(value));
  } else {
    return value;
  }
}

/// Says how one value is read and written.
template <class Value>
struct Syntax {
  std::function<Value(const std::string&)> parse = [](const std::string& word) {
    Value value{};
    parse_word(word, value);
    return value;
  };
  std::function<std::string(const Value&)> print = word_of<Value>;
};

template <class Value>
Binding binding_of_type(const void* variable, Binding::Arity arity) {
  constexpr bool is_path = std::is_same_v<Value, std::filesystem::path>;
  Binding binding{.arity = arity, .hint = "TEXT", .is_path = is_path, .variable = variable};
  if (is_path) binding.hint = "FILE";
  if (std::is_arithmetic_v<Value>) binding.hint = "N";
  return binding;
}

template <class Value>
Binding binding_to(Value& variable, const Syntax<Value>& syntax = {}) {
  using enum Binding::Arity;
  Binding binding = binding_of_type<Value>(&variable, std::is_same_v<Value, bool> ? flag : one);
  binding.parse = [&variable, syntax](const auto& words) { variable = syntax.parse(words.back()); };
  binding.print = [&variable, syntax] { return Binding::Words{syntax.print(variable)}; };
  return binding;
}

template <class Value>
Binding binding_to(std::optional<Value>& variable, const Syntax<Value>& syntax = {}) {
  using enum Binding::Arity;
  Binding binding =
      binding_of_type<Value>(&variable, std::is_same_v<Value, bool> ? flag_pair : one);
  binding.parse = [&variable, syntax](const auto& words) { variable = syntax.parse(words.back()); };
  binding.print = [&variable, syntax] {
    return variable ? Binding::Words{syntax.print(*variable)} : Binding::Words();
  };
  return binding;
}

template <class Value>
Binding binding_to(std::vector<Value>& variable, const Syntax<Value>& syntax = {}) {
  Binding binding = binding_of_type<Value>(&variable, Binding::Arity::several);
  binding.parse = [&variable, syntax](const Binding::Words& words) {
    variable.clear();
    if (std::is_same_v<Value, std::filesystem::path> && std::ranges::count(words, "") > 0)
      throw UsageError("the name of a file is empty");
    std::ranges::transform(words, std::back_inserter(variable), syntax.parse);
  };
  binding.print = [&variable, syntax] {
    Binding::Words words;
    std::ranges::transform(variable, std::back_inserter(words), syntax.print);
    return words;
  };
  return binding;
}

/// Each word is ROLE=NAME.
Binding binding_to(std::map<std::string, std::string>& variable);
/// Each word is LABEL=SHARE, or a share alone for the empty label.
Binding binding_to(std::map<std::string, double>& variable);

/// Binds a variable, or an optional one, whose value is one of a few words.
template <class Enum, class Variable>
Binding choice(Variable& variable, const std::vector<std::pair<std::string, Enum>>& choices) {
  Binding::Words names;
  names.reserve(choices.size());
  for (const auto& [name, value] : choices) names.push_back(name);
  const Syntax<Enum> syntax{[choices, names](const std::string& word) {
                              return choices[parse_choice(word, names)].second;
                            },
                            [choices](const Enum& value) {
                              const auto found = std::ranges::find(
                                  choices, value, &std::pair<std::string, Enum>::second);
                              return found == choices.end() ? std::string() : found->first;
                            }};
  Binding binding = binding_to(variable, syntax);
  binding.hint = "WORD";
  binding.choices = std::move(names);
  return binding;
}

/// Lets a list of choices be emptied by the word "none".
Binding or_none(Binding list);

/// Refuses the empty word that an unset variable of the shell gives, where it would turn a guard
/// off.
Binding not_empty(Binding text);

/// Refuses a number outside these bounds.
Binding within(Binding number, double least, double most);

}  // namespace webkind
