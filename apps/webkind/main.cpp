#include <algorithm>
#include <iostream>

#include "arguments.h"
#include "help.h"
#include "options/option.h"
#include "squid.h"
#include "verbs.h"
#include "webkind/webkind.h"

namespace webkind::command {
namespace {

const Verb& verb_named(std::string_view name) {
  const auto found = std::ranges::find(verbs(), name, &Verb::name);
  if (found != verbs().end()) return *found;
  if (name.empty() || name.starts_with('-'))
    throw UsageError("name a verb, such as url or page; see --help");
  std::vector<std::string> names;
  for (const Verb& verb : verbs()) names.emplace_back(verb.name);
  const std::string suggestion = suggestion_for(name, names);
  throw UsageError("there is no verb '" + std::string(name) + "'" +
                   (suggestion.empty() ? "; see --help" : suggestion));
}

int run_call(std::span<char*> words, Console& console) {
  const std::string_view first = words.size() > 1 ? words[1] : "";
  if (first == "squid" || first == "serve") hold_back_sighup();
  if (first == "--help" || first == "-h") {
    std::cout << overview_of(help_of_verbs());
  } else if (first == "--version") {
    std::cout << "webkind " << version() << '\n';
  } else if (const Verb& verb = verb_named(first);
             auto settings = parse_arguments(verb.name, words.subspan(2))) {
    return run(verb, std::move(*settings), console);
  } else {
    std::cout << help_of(help_of_verb(verb));
  }
  return finished;
}

}  // namespace
}  // namespace webkind::command

int main(int argc, char** argv) {
  using namespace webkind::command;
  webkind::spell_options_with(webkind::flag_of);
  Console console;
  try {
    return run_call({argv, static_cast<std::size_t>(argc)}, console);
  } catch (const webkind::UsageError& error) {
    console.say(error.what());
    return wrong_call;
  } catch (const std::exception& error) {
    console.say(error.what());
    return failed;
  }
}
