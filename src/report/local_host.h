#pragma once

#include <algorithm>
#include <array>

#include "fetch/private_address.h"
#include "web/addresses/host_names.h"
#include "web/addresses/url.h"

namespace webkind {

/// Says whether a host is a device on the local network. Those are often named after their owners,
/// as in "annas-ipad.local".
inline bool is_local(const Url& url) {
  if (url.host_is_ip_address()) return is_private_host(std::string(url.host()));
  const std::string_view host = url.unicode_host();
  // Routers and private networks hand out these names below public domains.
  constexpr std::array local_endings{".home.arpa", ".in-addr.arpa", ".ip6.arpa", ".fritz.box",
                                     ".ts.net"};
  return !(has_public_ending(host) || host.ends_with(".example")) ||
         std::ranges::any_of(local_endings,
                             [&](const char* ending) { return host.ends_with(ending); });
}

}  // namespace webkind
