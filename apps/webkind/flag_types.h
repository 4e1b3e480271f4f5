#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// Adds flags of the few types that the command has.
namespace webkind::command {

using Strings = std::vector<std::string>;

template <class Value, class Target>
void add_choice(CLI::App& verb, const std::string& flag, Target& target,
                const std::map<std::string, Value>& choices, const std::string& help) {
  Strings names;
  for (const auto& [name, value] : choices) names.push_back(name);
  verb.add_option_function<std::string>(
          flag, [&target, choices](const std::string& name) { target = choices.at(name); }, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("WORD");
}

/// A list with commas, or "none".
template <class Value>
void add_choices(CLI::App& verb, const std::string& flag, std::vector<Value>& target,
                 const std::map<std::string, Value>& choices, const std::string& help) {
  Strings names{"none"};
  for (const auto& [name, value] : choices) names.push_back(name);
  const auto choose = [&target, choices](const Strings& chosen) {
    target.clear();
    for (const std::string& name : chosen) {
      if (name != "none") target.push_back(choices.at(name));
    }
  };
  verb.add_option_function<Strings>(flag, choose, help)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("WORD,...");
}

/// A flag that may be repeated, and takes one value each time, so that items may follow it.
template <class Target>
CLI::Option* add_repeated(CLI::App& verb, const std::string& flag, Target& target,
                          const std::string& help) {
  return verb.add_option(flag, target, help)->allow_extra_args(false);
}

inline void add_pairs(CLI::App& verb, const std::string& flag, const std::string& type,
                      const std::string& help,
                      const std::function<void(const std::string&)>& take) {
  verb.add_option_function<Strings>(
          flag, [take](const Strings& pairs) { std::ranges::for_each(pairs, take); }, help)
      ->allow_extra_args(false)
      ->type_name(type);
}

template <class Target>
void add_count(CLI::App& verb, const std::string& flag, Target& target, const std::string& help) {
  const auto check = [](const std::string& text) {
    const bool is_count =
        !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
    return is_count ? std::string() : "'" + text + "' is not a whole number";
  };
  verb.add_option(flag, target, help)->check(check)->type_name("N");
}

inline void add_switch(CLI::App& verb, const std::string& name, std::optional<bool>& target,
                       const std::string& help) {
  verb.add_flag("--" + name + ",!--no-" + name, target, help)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

}  // namespace webkind::command
