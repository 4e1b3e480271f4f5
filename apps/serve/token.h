#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "options/settings.h"

namespace webkind::command {

/// Gives the token of the options, of their file or else of WEBKIND_TOKEN, or nothing where none of
/// them is set. A file has it as its one word, beside blank lines and comments that start with "#".
/// Throws UsageError where a token was meant but is empty, since the server would then be open.
std::optional<std::string> token_of(const ServeOptions& options);

/// Says whether an Authorization header has this token, which must not be empty.
bool has_token(std::string_view authorization, std::string_view token);

}  // namespace webkind::command
