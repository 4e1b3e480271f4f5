#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "options/settings.h"

namespace webkind::command {

/// Reads the words after a verb, and the settings file that they may name. Gives nothing where they
/// ask for help. Throws UsageError for a wrong call.
std::optional<UserSettings> parse_arguments(std::string_view verb, std::span<char*> words);

}  // namespace webkind::command
