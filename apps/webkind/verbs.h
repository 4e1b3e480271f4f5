#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "arguments.h"

namespace webkind::command {

/// These add verbs with all of their flags, which parsing then writes into `arguments`.
void add_running_verbs(CLI::App& app, Arguments& arguments);
void add_training_verbs(CLI::App& app, Arguments& arguments);

/// These add the flags that both families of verbs have.
void add_format(CLI::App& verb, Arguments& arguments);
void add_models(CLI::App& verb, Arguments& arguments, const std::string& help);
void add_labels(CLI::App& verb, Arguments& arguments);
void add_reading(CLI::App& verb, Arguments& arguments);
void add_combiner(CLI::App& verb, ClassifierOptions& options);

}  // namespace webkind::command
