#include <fmt/format.h>
#include <fmt/ranges.h>

#include "help.h"

namespace webkind::command {
namespace {

/// The shell runs this, so the names are those of the models that are installed.
constexpr std::string_view list_of_models =
    "webkind models --format tsv 2>/dev/null | cut -f1 | tail -n +2";

/// Leaves out what a shell would read as its own syntax within a description.
std::string plain(std::string text) {
  std::erase_if(
      text, [](char c) { return std::string_view("'[]:\\").find(c) != std::string_view::npos; });
  return text;
}

std::string for_bash(const std::vector<VerbHelp>& verbs) {
  std::string names;
  std::string values;
  std::string flags;
  for (const VerbHelp& verb : verbs) {
    names += verb.name + ' ';
    flags += fmt::format("    {}) words='--help", verb.name);
    for (const FlagHelp& flag : verb.flags) {
      flags += fmt::format(" {}", fmt::join(flag.names, " "));
      if (!flag.choices.empty())
        values += fmt::format("    {}:{}) words='{}' ;;\n", verb.name, flag.names[0],
                              fmt::join(flag.choices, " "));
    }
    flags += "' ;;\n";
  }
  return fmt::format(R"sh(_webkind() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} verb=${{COMP_WORDS[1]}} words=
  case $verb:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    *:--model | models:models) words=$({}) ;;
  esac
  [[ $word == -* ]] && case $verb in
{}  esac
  ((COMP_CWORD == 1)) && words='{}--help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _webkind webkind
)sh",
                     values, list_of_models, flags, names);
}

std::string for_zsh(const std::vector<VerbHelp>& verbs) {
  std::string out = fmt::format(
      "#compdef webkind\n\n_webkind_models() {{\n  compadd $({}) || _files\n}}\n\n"
      "if ((CURRENT == 2)); then\n  local -a verbs=(\n",
      list_of_models);
  for (const VerbHelp& verb : verbs)
    out += fmt::format("    '{}:{}'\n", verb.name, plain(verb.summary));
  out +=
      "  )\n  _describe verb verbs\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const VerbHelp& verb : verbs) {
    out += fmt::format("  {}) _arguments \\\n", verb.name);
    for (const FlagHelp& flag : verb.flags) {
      std::string action =
          flag.choices.empty() ? "_files" : fmt::format("({})", fmt::join(flag.choices, " "));
      if (flag.names[0] == "--model") action = "_webkind_models";
      for (const std::string& name : flag.names)
        out += fmt::format("    '*{}[{}]{}' \\\n", name, plain(flag.text),
                           flag.value.empty() ? "" : ":value:" + action);
    }
    out += "    '*:file:_files' ;;\n";
  }
  return out + "esac\n";
}

std::string for_fish(const std::vector<VerbHelp>& verbs) {
  std::string out;
  for (const VerbHelp& verb : verbs) {
    out += fmt::format("complete -c webkind -n __fish_use_subcommand -f -a {} -d '{}'\n", verb.name,
                       plain(verb.summary));
    for (const FlagHelp& flag : verb.flags) {
      std::string value = flag.value.empty() ? "" : " -r";
      if (!flag.choices.empty()) value = fmt::format(" -x -a '{}'", fmt::join(flag.choices, " "));
      if (flag.names[0] == "--model") value += fmt::format(" -a '({})'", list_of_models);
      for (const std::string& name : flag.names)
        out +=
            fmt::format("complete -c webkind -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                        verb.name, name.substr(2), value, plain(flag.text));
    }
  }
  return out;
}

}  // namespace

std::string completion_for(const std::string& shell, const std::vector<VerbHelp>& verbs) {
  if (shell == "bash") return for_bash(verbs);
  return shell == "zsh" ? for_zsh(verbs) : for_fish(verbs);
}

}  // namespace webkind::command
