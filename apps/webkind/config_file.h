#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "options/option.h"

namespace webkind::command {

using Flags = std::set<std::string, std::less<>>;

/// Sets each of `options` that a TOML file has a key for and that is not among `typed`, and gives
/// their flags. Paths count from the file's folder. Throws UsageError, with the file and line, for
/// bad TOML, for a bad value, and for a key that no verb has.
Flags apply_config_file(const std::filesystem::path& path, std::span<const Option> options,
                        const Flags& typed);

}  // namespace webkind::command
