#include "arguments.h"

#include <unistd.h>

#include <iostream>

#include "flag_types.h"
#include "help.h"
#include "verbs.h"
#include "webkind/webkind.h"

namespace webkind::command {
namespace {

void settle_output_format(bool is_named, Arguments& arguments) {
  const std::filesystem::path& file = arguments.output_file;
  if (file == "-") arguments.output_file.clear();
  if (file.empty()) return;
  const auto format = output_format_of(file);
  if (!format && !is_named)
    throw UsageError(
        "--output takes its format from the extension .csv, .tsv, .jsonl or .xlsx; "
        "for another name, give --format");
  if (is_named && format == OutputFormat::xlsx)
    throw UsageError("--output names a workbook, which takes no --format");
  if (format && !is_named) arguments.output.format = *format;
}

FlagHelp help_of_flag(const CLI::Option& option) {
  FlagHelp flag{.text = option.get_description()};
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return flag;
  // CLI11 adds each check to the name of the type, as in "WORD:{csv,tsv}".
  const std::string type = option.get_type_name();
  const std::size_t check =
      type.find(':', type.find(":]") == std::string::npos ? 0 : type.find(":]") + 1);
  flag.value = type.substr(0, check);
  if (flag.value == "FLOAT" || flag.value == "INT") flag.value = "N";
  if (const std::size_t open = type.find('{'); open != std::string::npos)
    flag.choices = CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
  return flag;
}

std::vector<VerbHelp> help_of_verbs(const CLI::App& app) {
  std::vector<VerbHelp> verbs;
  for (const CLI::App* verb : app.get_subcommands({})) {
    VerbHelp help{.name = verb->get_name(), .summary = verb->get_description()};
    for (const CLI::Option* option : verb->get_options()) {
      if (option->get_positional()) {
        help.operands =
            option->get_name(true) + (option->get_items_expected_max() > 1 ? "..." : "");
        for (char& c : help.operands) c = static_cast<char>(std::toupper(c));
        if (!option->get_required()) help.operands = '[' + help.operands + ']';
        help.operands_text = option->get_description();
      } else if (option != verb->get_help_ptr()) {
        help.flags.push_back(help_of_flag(*option));
      }
    }
    verbs.push_back(arranged(std::move(help)));
  }
  return verbs;
}

/// A mistyped word often shows as another fault, such as a flag that is missing, so it is named
/// first.
void refuse_unknown_words(const CLI::App& app, std::span<char*> words) {
  if (words.size() < 2 || words[1][0] == '-') return;
  const std::vector<VerbHelp> verbs = help_of_verbs(app);
  const auto refuse = [](const std::string& what, const std::string& word, const Strings& names) {
    const std::string suggestion = suggestion_for(word, names);
    throw UsageError(what + " '" + word + "'" + (suggestion.empty() ? "; see --help" : suggestion));
  };
  Strings names;
  const auto verb = std::ranges::find(verbs, std::string(words[1]), &VerbHelp::name);
  if (verb == verbs.end()) {
    std::ranges::transform(verbs, std::back_inserter(names), &VerbHelp::name);
    refuse("there is no verb", words[1], names);
  }
  for (const FlagHelp& flag : verb->flags)
    names.insert(names.end(), flag.names.begin(), flag.names.end());
  for (const std::string_view word : words.subspan(2)) {
    if (word == "--") return;
    const std::string flag(word.substr(0, word.find('=')));
    if (flag.starts_with("--") &&
        app.get_subcommand(verb->name)->get_option_no_throw(flag) == nullptr)
      refuse(verb->name + " has no flag", flag, names);
  }
}

void print_help(const CLI::App& app) {
  const std::vector<VerbHelp> verbs = help_of_verbs(app);
  const auto named = app.get_subcommands();
  std::cout << (named.empty() ? overview_of(verbs)
                              : help_of(*std::ranges::find(verbs, named.front()->get_name(),
                                                           &VerbHelp::name)));
}

/// CLI11 takes a word such as "[::1]" or "[a, b]" for a list of its own, unless a byte follows it.
void parse_verbatim(CLI::App& app, std::span<char*> words) {
  const auto unguard = [](std::string word) {
    std::erase(word, '\0');
    return word;
  };
  for (CLI::App* verb : app.get_subcommands({})) {
    for (CLI::Option* option : verb->get_options()) option->transform(unguard);
  }
  Strings last_first(words.rbegin(), words.rend() - 1);
  for (std::string& word : last_first) {
    if (word.ends_with(']')) word += '\0';
  }
  app.parse(last_first);
}

}  // namespace

std::optional<Arguments> parse_arguments(std::span<char*> words) {
  Arguments arguments;
  arguments.output.format = isatty(STDOUT_FILENO) != 0 ? OutputFormat::table : OutputFormat::jsonl;
  CLI::App app("Says what kind of thing is on the web.", "webkind");
  app.set_version_flag("--version", "webkind " + std::string(version()));
  app.require_subcommand(0, 1);
  add_running_verbs(app, arguments);
  add_training_verbs(app, arguments);
  CLI::App& models =
      *app.add_subcommand("models", "Lists the shipped models, or prints one's card");
  models.add_option("model,--model", arguments.models.names, "A name or a file");
  add_format(models, arguments);
  std::string shell;
  app.add_subcommand("completion", "Prints the script with which a shell completes verbs and flags")
      ->add_option("shell", shell, "bash, zsh or fish")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  app.add_subcommand("manual", "Prints the manual page");

  try {
    parse_verbatim(app, words);
  } catch (const CLI::CallForHelp&) {
    print_help(app);
    return std::nullopt;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(app, words);
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty())
    throw UsageError("name a verb, such as url or page; see --help");
  const CLI::App& verb = *app.get_subcommands().front();
  arguments.verb = verb.get_name();
  if (arguments.verb == "completion" || arguments.verb == "manual") {
    std::cout << (shell.empty() ? manual_page_of(help_of_verbs(app))
                                : completion_for(shell, help_of_verbs(app)));
    return std::nullopt;
  }
  arguments.data.format = arguments.input.format;
  arguments.data.sheet = arguments.input.sheet;
  arguments.data.columns = arguments.input.columns;
  if (verb.get_option_no_throw("--to-label") != nullptr || arguments.verb == "forms")
    settle_output_format(verb.count("--format") > 0, arguments);
  // A card is for reading, in a pager as on a terminal.
  if (&verb == &models && !arguments.models.names.empty() && verb.count("--format") == 0) {
    arguments.output.format = OutputFormat::table;
  }
  return arguments;
}

}  // namespace webkind::command
