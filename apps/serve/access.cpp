#include "access.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>

namespace webkind::command {
namespace {

/// It takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view wanted) {
  std::size_t difference = given.size() ^ wanted.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ wanted[i % wanted.size()]);
  return difference == 0;
}

bool is_loopback(const std::string& host) {
  in_addr address{};
  if (::inet_pton(AF_INET, host.c_str(), &address) == 1)
    return ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "localhost" || host == "::1" || host == "[::1]";
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

bool has_token(std::string_view authorization, const ServeOptions& options) {
  constexpr std::string_view scheme = "bearer ";
  if (lower_case(authorization.substr(0, scheme.size())) != scheme) return false;
  const std::size_t start =
      std::min(authorization.find_first_not_of(' ', scheme.size()), authorization.size());
  return is_same_secret(authorization.substr(start), options.token);
}

bool allows_origin(std::string_view origin, const ServeOptions& options) {
  if (!options.token.empty() || !is_loopback(lower_case(options.host))) return true;
  const std::string lower = lower_case(origin);
  const auto is_named = [&](const std::string& each) {
    return lower_case(each) == lower || lower_case(each) == lower + '/';
  };
  if (std::ranges::any_of(options.allowed_origins, is_named)) return true;
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) return false;
  const std::string authority = lower.substr(lower.find("//") + 2);
  return is_loopback(authority.ends_with(']') ? authority
                                              : authority.substr(0, authority.rfind(':')));
}

}  // namespace webkind::command
