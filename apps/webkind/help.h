#pragma once

#include <string>
#include <vector>

namespace webkind::command {

struct FlagHelp {
  /// These are its spellings, such as "--stem" and "--no-stem".
  std::vector<std::string> names;
  /// This stands for its value, as "FILE" does. It is empty where the flag takes none.
  std::string value;
  /// Where the value is one of a few words, these are they.
  std::vector<std::string> choices;
  std::string text;
  std::string group;
};

/// Holds all that the help, the manual page and the shells' completion say of a verb.
struct VerbHelp {
  std::string name;
  std::string summary;
  /// These name and explain what follows the verb without a flag.
  std::string operands;
  std::string operands_text;
  std::vector<FlagHelp> flags;
  std::vector<std::string> examples;
};

/// Gives the verb its examples, sorts its flags into groups, and drops the flags that it ignores.
VerbHelp arranged(VerbHelp verb);

std::string overview_of(const std::vector<VerbHelp>& verbs);
std::string help_of(const VerbHelp& verb);

/// Gives webkind(1) in the language of man(7).
std::string manual_page_of(const std::vector<VerbHelp>& verbs);

/// `shell` is "bash", "zsh" or "fish".
std::string completion_for(const std::string& shell, const std::vector<VerbHelp>& verbs);

}  // namespace webkind::command
