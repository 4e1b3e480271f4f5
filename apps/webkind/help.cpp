#include "help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "options/option.h"
#include "webkind/webkind.h"

namespace webkind::command {
namespace {

constexpr std::size_t line_width = 100;

/// Gives a term and its text side by side, or one below the other if the term is long.
std::string entry(const std::string& term, const std::string& text, std::size_t indent) {
  std::string out;
  std::string line = "  " + term;
  if (line.size() + 2 > indent) out = std::exchange(line, "") + '\n';
  line.resize(indent - 1, ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() + word.size() >= line_width)
      out += std::exchange(line, std::string(indent - 1, ' ')) + '\n';
    line += ' ' + word;
  }
  return out + line + '\n';
}

std::string term_of(const FlagHelp& flag) {
  const bool is_switch = flag.names.size() == 2 && flag.names[1].starts_with("--no-");
  if (is_switch) return "--[no-]" + flag.names[0].substr(2);
  return flag.names[0] + (flag.value.empty() ? "" : " " + flag.value);
}

std::string text_of(const FlagHelp& flag) {
  return flag.choices.empty() ? flag.text
                              : fmt::format("{} ({})", flag.text, fmt::join(flag.choices, ", "));
}

std::string usage_of(const VerbHelp& verb) {
  return fmt::format("webkind {}{}{}", verb.name, verb.flags.empty() ? "" : " [FLAG...]",
                     verb.operands.empty() ? "" : " " + verb.operands);
}

/// Gives a line of text that roff prints as it stands.
std::string roff(const std::string& text) {
  std::string out = "\\&";
  for (const char c : text) {
    if (c == '-' || c == '\\') out += '\\';
    out += c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return out + '\n';
}

/// Adds the default, unless it goes without saying or the help speaks of it.
std::string help_with_default(const Option& option) {
  std::string help(option.help);
  const std::string usual = fmt::format("{}", fmt::join(option.binding.print(), ","));
  const bool is_shown = option.binding.arity != Binding::Arity::flag && !usual.empty() &&
                        usual != "0" && help.find("default") == std::string::npos;
  return is_shown ? help + "; by default " + usual : help;
}

FlagHelp help_of_flag(const Option& option) {
  using enum Binding::Arity;
  const bool takes_value = option.binding.arity == one || option.binding.arity == several;
  FlagHelp help{.value = std::string(takes_value ? option.binding.hint : ""),
                .choices = option.binding.choices,
                .text = help_with_default(option),
                .group = std::string(option.group)};
  for (const std::string& spelling : option.flags()) help.names.push_back("--" + spelling);
  return help;
}

std::string operands_of(const Option& option) {
  std::string name(option.operand);
  for (char& c : name) c = static_cast<char>(std::toupper(c));
  if (option.binding.arity == Binding::Arity::several) name += "...";
  return option.is_required ? name : '[' + name + ']';
}

}  // namespace

VerbHelp help_of_verb(const Verb& verb) {
  VerbHelp help{.name = std::string(verb.name), .summary = std::string(verb.summary)};
  for (const std::string_view example : verb.examples)
    help.examples.push_back(
        fmt::format("webkind {}{}{}", verb.name, example.empty() ? "" : " ", example));
  UserSettings defaults;
  for (const Option& option : options_of(verb.name, defaults)) {
    if (option.operand.empty()) {
      help.flags.push_back(help_of_flag(option));
    } else {
      help.operands = operands_of(option);
      help.operands_text = option.help;
    }
  }
  return help;
}

std::vector<VerbHelp> help_of_verbs() {
  std::vector<VerbHelp> all;
  std::ranges::transform(verbs(), std::back_inserter(all), help_of_verb);
  return all;
}

std::string overview_of(const std::vector<VerbHelp>& verbs) {
  std::string out =
      "Says what kind of thing is on the web.\n\n"
      "Usage: webkind VERB [FLAG...] [ITEM...]\n\n"
      "Examples:\n  webkind url youtube.com\n  webkind page saved.html --explain\n"
      "  webkind annotate shards/ --output labelled/\n\nVerbs:\n";
  for (const VerbHelp& verb : verbs) out += entry(verb.name, verb.summary, 14);
  return out +
         "\n'webkind VERB --help' shows a verb's flags, and 'webkind --version' the version.\n";
}

std::string help_of(const VerbHelp& verb) {
  constexpr std::size_t indent = 30;
  std::string out = fmt::format("{}.\n\nExamples:\n  {}\n\nUsage: {}\n", verb.summary,
                                fmt::join(verb.examples, "\n  "), usage_of(verb));
  if (!verb.operands.empty()) out += entry(verb.operands, verb.operands_text, indent);
  std::string group;
  for (const FlagHelp& flag : verb.flags) {
    if (std::exchange(group, flag.group) != flag.group) out += '\n' + group + ":\n";
    out += entry(term_of(flag), text_of(flag), indent);
  }
  return out;
}

std::string manual_page_of(const std::vector<VerbHelp>& verbs) {
  std::string out = fmt::format(
      ".TH WEBKIND 1 \"\" \"webkind {}\"\n.SH NAME\nwebkind \\- say what kind of thing is on the "
      "web\n"
      ".SH SYNOPSIS\n.B webkind\nVERB [FLAG...] [ITEM...]\n.SH DESCRIPTION\n"
      "webkind classifies URLs, texts, pages, forms and images.\n"
      "It prints a table on a terminal, and JSON Lines anywhere else.\n",
      version());
  for (const VerbHelp& verb : verbs) {
    out += ".SH " + roff(usage_of(verb)) + roff(verb.summary + '.') + ".PP\n.RS\n.nf\n";
    for (const std::string& example : verb.examples) out += roff(example);
    out += ".fi\n.RE\n";
    if (!verb.operands.empty()) out += ".TP\n.B " + roff(verb.operands) + roff(verb.operands_text);
    std::string group;
    for (const FlagHelp& flag : verb.flags) {
      if (std::exchange(group, flag.group) != flag.group) out += ".SS " + roff(group);
      out += ".TP\n.B " + roff(term_of(flag)) + roff(text_of(flag));
    }
  }
  return out +
         ".SH ENVIRONMENT\n.TP\n.B WEBKIND_MODELS\nThe folder of the shipped models.\n"
         ".TP\n.B WEBKIND_TOKEN\nThe bearer token that the server asks for.\n"
         ".SH EXIT STATUS\nIt is 0 when the run has finished, 1 when a file could not be read or "
         "written,\n"
         "and 2 after a wrong call.\n";
}

}  // namespace webkind::command
