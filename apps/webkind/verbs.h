#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "console.h"
#include "options/settings.h"

namespace webkind::command {

/// The exit codes.
inline constexpr int finished = 0;
inline constexpr int failed = 1;
inline constexpr int wrong_call = 2;

/// A subcommand. Its flags are the rows of the table of options that name it.
struct Verb {
  std::string_view name;
  std::string_view summary;
  int (*run)(const UserSettings& settings, Console& console) = nullptr;
  /// Example arguments, each as it follows the verb on a command line.
  std::vector<std::string_view> examples;
};

const std::vector<Verb>& verbs();

/// Gives the exit code.
int run(const Verb& verb, UserSettings settings, Console& console);

}  // namespace webkind::command
