#pragma once

#include <string>
#include <vector>

#include "verbs.h"

namespace webkind::command {

struct FlagHelp {
  /// The flag's spellings, such as "--stem" and "--no-stem".
  std::vector<std::string> names;
  /// Placeholder for the flag's value, such as "FILE"; empty if the flag takes none.
  std::string value;
  /// The words that the value may be, if there are only a few.
  std::vector<std::string> choices;
  std::string text;
  std::string group;
};

/// Holds all that the help, the manual page and the shells' completion say of a verb.
struct VerbHelp {
  std::string name;
  std::string summary;
  /// The name of what follows the verb without a flag, and its help.
  std::string operands;
  std::string operands_text;
  std::vector<FlagHelp> flags;
  std::vector<std::string> examples;
};

VerbHelp help_of_verb(const Verb& verb);
std::vector<VerbHelp> help_of_verbs();

std::string overview_of(const std::vector<VerbHelp>& verbs);
std::string help_of(const VerbHelp& verb);

/// Gives webkind(1) in the language of man(7).
std::string manual_page_of(const std::vector<VerbHelp>& verbs);

/// `shell` is "bash", "zsh" or "fish".
std::string completion_for(const std::string& shell, const std::vector<VerbHelp>& verbs);

}  // namespace webkind::command
