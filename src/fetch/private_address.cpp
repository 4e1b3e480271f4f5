#include "fetch/private_address.h"
#include "web/addresses/local_names.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace webkind {
namespace {

struct AddressBlock {
  std::uint32_t start;
  unsigned bits;
};

// From IANA's registries of special-purpose addresses.
constexpr auto private_blocks = std::to_array<AddressBlock>({{0x00000000, 8},
                                                             {0x0A000000, 8},
                                                             {0x64400000, 10},
                                                             {0x7F000000, 8},
                                                             {0xA9FE0000, 16},
                                                             {0xAC100000, 12},
                                                             {0xC0000000, 24},
                                                             {0xC0A80000, 16},
                                                             {0xC6120000, 15},
                                                             {0xE0000000, 3}});

bool is_private_v4(std::uint32_t address) {
  return std::ranges::any_of(private_blocks, [&](AddressBlock block) {
    return (address ^ block.start) >> (32 - block.bits) == 0;
  });
}

bool is_private_v6(const in6_addr& address) {
  std::array<std::uint32_t, 4> words{};
  std::memcpy(words.data(), &address, sizeof address);
  for (std::uint32_t& word : words) word = ntohl(word);
  const bool is_mapped = words[0] == 0 && words[1] == 0 && words[2] == 0xFFFF;
  const bool is_nat64 = words[0] == 0x0064FF9B && words[1] == 0 && words[2] == 0;
  if (is_mapped || is_nat64) return is_private_v4(words[3]);
  const bool is_6to4 = words[0] >> 16U == 0x2002;
  if (is_6to4) return is_private_v4((words[0] << 16U) | (words[1] >> 16U));
  const bool is_global = words[0] >> 29U == 1;
  return !is_global || words[0] == 0x20010000;
}

}  // namespace

bool is_private(const sockaddr& address) {
  if (address.sa_family == AF_INET)
    return is_private_v4(ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr));
  return address.sa_family != AF_INET6 ||
         is_private_v6(reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
}

bool is_private_host(const std::string& host) {
  if (in6_addr address{}; host.starts_with('['))
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) != 1 ||
           is_private_v6(address);
  // inet_aton also reads the octal, hexadecimal and short forms, as resolvers do.
  if (in_addr address{}; inet_aton(host.c_str(), &address) != 0)
    return is_private_v4(ntohl(address.s_addr));
  return host == "localhost" || host.ends_with(".localhost");
}

// The endings come from RFC 6762, appendix G, RFC 8375 and common routers.
bool is_internal_name(std::string_view host) { return !contains(host, ":") && is_local_name(host); }

}  // namespace webkind
