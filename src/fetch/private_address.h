#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>

namespace webkind {

/// Says whether the public internet cannot reach the address: loopback, private, link-local,
/// shared, reserved and multicast addresses, also where IPv6 wraps one of IPv4.
bool is_private(const sockaddr& address);

/// Like `is_private` for a URL's host, as far as that shows without a DNS lookup.
bool is_private_host(const std::string& host);

/// Says whether the public DNS cannot have this name, as with "intranet" or "printer.local".
bool is_internal_name(std::string_view host);

}  // namespace webkind
