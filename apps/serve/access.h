#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "service.h"

namespace webkind::command {

/// What a web page of some origin may do with the server.
enum class PageAccess : std::uint8_t {
  none,
  /// The origin's requests are answered without CORS headers, so only the server's own page can
  /// read the responses.
  send,
  read
};

/// Without a token, a server on loopback is protected only by its address, and a browser would let
/// any page send to it. Such a server therefore refuses the origins that it does not trust.
PageAccess access_of(std::string_view origin, const ServeOptions& options);

/// Says whether a request's Host could be that of a page whose name was pointed at this server.
/// Such a page must call the server's own port, whereas a reverse proxy passes on its own.
bool may_be_rebound(std::string_view host_field, int port);

std::string lower_case(std::string_view text);

}  // namespace webkind::command
