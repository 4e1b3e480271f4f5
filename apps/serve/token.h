#pragma once

#include <string>
#include <string_view>

namespace webkind::command {

/// Gives the one word of a token file, beside its blank lines and its comments, which start with
/// "#". Throws UsageError where there is none, or more than one.
std::string read_token_file(const std::string& path);

/// Gives the token without the white space around it. Throws UsageError where a token was meant but
/// is empty, since the server would then be open to all.
std::string checked_token(std::string_view token);

/// Says whether an Authorization header has this token, which must not be empty.
bool has_token(std::string_view authorization, std::string_view token);

}  // namespace webkind::command
