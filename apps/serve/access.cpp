#include "access.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>

namespace webkind::command {
namespace {

bool is_loopback(const std::string& host) {
  in_addr address{};
  if (::inet_pton(AF_INET, host.c_str(), &address) == 1)
    return ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "localhost" || host == "::1" || host == "[::1]";
}

bool is_loopback_origin(const std::string& origin) {
  if (!origin.starts_with("http://") && !origin.starts_with("https://")) return false;
  const std::string authority = origin.substr(origin.find("//") + 2);
  return is_loopback(authority.ends_with(']') ? authority
                                              : authority.substr(0, authority.rfind(':')));
}

/// A browser sends an origin in lower case, without a slash and without its scheme's own port.
std::string as_browsers_send(std::string_view origin) {
  std::string sent = lower_case(origin);
  if (sent.ends_with('/')) sent.pop_back();
  if (sent.ends_with(sent.starts_with("https:") ? ":443" : ":80")) sent.resize(sent.rfind(':'));
  return sent;
}

}  // namespace

bool may_be_rebound(std::string_view host_field, int port) {
  const std::string authority = lower_case(host_field);
  const std::size_t colon = authority.find(':');
  const std::string name = authority.substr(0, colon);
  in_addr address{};
  if (name.empty() || name.starts_with('[') || ::inet_pton(AF_INET, name.c_str(), &address) == 1 ||
      name == "localhost" || name.ends_with(".localhost"))
    return false;
  return (colon == std::string::npos ? "80" : authority.substr(colon + 1)) == std::to_string(port);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

PageAccess access_of(std::string_view origin, const ServeOptions& options) {
  const std::string sent = as_browsers_send(origin);
  if (std::ranges::count(options.allowed_origins, sent, as_browsers_send) > 0)
    return PageAccess::read;
  if (options.token || !is_loopback(lower_case(options.host))) return PageAccess::send;
  return is_loopback_origin(sent) ? PageAccess::read : PageAccess::none;
}

}  // namespace webkind::command
