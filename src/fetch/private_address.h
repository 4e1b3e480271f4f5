#pragma once

#include <sys/socket.h>

#include <string>

namespace webkind {

/// Says whether the public internet cannot reach it: loopback, private, link-local, shared,
/// reserved and multicast addresses, also where IPv6 wraps one of IPv4.
bool is_private(const sockaddr& address);

/// The same of a URL's host, as far as that shows without a name server.
bool is_private_host(const std::string& host);

}  // namespace webkind
