#pragma once

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "fetch/private_address.h"
#include "web/url.h"

namespace webkind {

/// Says whether a host is a device on the local network. Those are often named after their owners,
/// as in "annas-ipad.local".
inline bool is_local(const Url& url) {
  if (url.host_is_ip_address()) return is_private_host(std::string(url.host()));
  constexpr std::array local_suffixes{".local",    ".lan",         ".home",
                                      ".internal", ".localdomain", ".home.arpa"};
  return !contains(url.unicode_host(), ".") ||
         std::ranges::any_of(local_suffixes, [&](const char* suffix) {
           return url.unicode_host().ends_with(suffix);
         });
}

}  // namespace webkind
