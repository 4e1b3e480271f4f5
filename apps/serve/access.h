#pragma once

#include <string_view>

#include "service.h"

namespace webkind::command {

/// Says whether an Authorization header has the server's token.
bool has_token(std::string_view authorization, const ServeOptions& options);

/// Says whether a web page from this origin may call the server. Without a token, all that keeps
/// others from a server on loopback is that it is there, and a browser would let any page through.
bool allows_origin(std::string_view origin, const ServeOptions& options);

std::string lower_case(std::string_view text);

}  // namespace webkind::command
