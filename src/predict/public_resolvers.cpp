#include "predict/public_resolvers.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "base/strings.h"
#include "web/addresses/address_ranges.h"

namespace webkind {
namespace {

/// A row has a name that the table of known sites has, and its addresses.
constexpr auto resolver_rows = std::to_array<std::string_view>({
    "cloudflare-dns.com 1.1.1.0/30 1.0.0.0/30 2606:4700:4700::/112",
    "dns.adguard-dns.com 94.140.14.0/24 94.140.15.0/24 2a10:50c0::/96",
    "dns.alidns.com 223.5.5.5 223.6.6.6 2400:3200::1 2400:3200:baba::1",
    "dns.controld.com 76.76.2.0/24 76.76.10.0/24 2606:1a40::/112 2606:1a40:1::/112",
    "dns.google 8.8.8.8 8.8.4.4 2001:4860:4860::/112",
    "dns.mullvad.net 194.242.2.0/28 2a07:e340::/124",
    "dns.nextdns.io 45.90.28.0/24 45.90.30.0/24 2a07:a8c0::/96 2a07:a8c1::/96",
    "dns.quad9.net 9.9.9.0/24 149.112.112.0/24 2620:fe::/96",
    "doh.cleanbrowsing.org 185.228.168.0/23 2a0d:2a00:1::/112 2a0d:2a00:2::/112",
    "doh.opendns.com 208.67.220.0/24 208.67.222.0/24 146.112.41.0/29",
    "doh.opendns.com 2620:119:35::/112 2620:119:53::/112 2620:119:fc::/112",
    "doh.pub 1.12.12.12 120.53.53.53",
    "doh.sb 185.222.222.222 45.11.45.11 2a09:: 2a11::",
});

struct PublicResolvers {
  std::vector<Url> names;
  /// Values index `names`.
  AddressRanges ranges;
};

PublicResolvers read_resolver_rows() {
  PublicResolvers resolvers;
  for (const std::string_view row : resolver_rows) {
    const std::vector<std::string_view> words = split(row, " ");
    for (const std::string_view word : words) {
      if (const auto range = AddressRange::parse(word))
        resolvers.ranges.add(*range, static_cast<std::uint32_t>(resolvers.names.size()));
    }
    resolvers.names.push_back(std::get<Url>(parse_url(words.front())));
  }
  return resolvers;
}

}  // namespace

const Url* public_resolver_at(const Url& url) {
  if (!url.host_is_ip_address()) return nullptr;
  static const PublicResolvers resolvers = read_resolver_rows();
  const auto match = resolvers.ranges.find(url.unicode_host());
  return match ? &resolvers.names[match->value] : nullptr;
}

}  // namespace webkind
