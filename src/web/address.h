#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace webkind {

/// An http or https URL in the one form in which it is requested and stored: without a user, a
/// default port or a fragment, and escaped as RFC 3986, section 6.2.2, has it.
struct WebAddress {
  bool is_secure = false;
  /// The host is in lower-case ASCII.
  std::string host;
  /// The port is empty or has its colon, as in ":8080".
  std::string port;
  /// The path from its first slash, and any query.
  std::string target;

  [[nodiscard]] std::string origin() const {
    return (is_secure ? "https://" : "http://") + host + port;
  }
  [[nodiscard]] std::string text() const { return origin() + target; }
  [[nodiscard]] std::string_view path() const {
    return std::string_view(target).substr(0, target.find('?'));
  }
  /// The registrable domain.
  [[nodiscard]] std::string site() const;
};

/// Returns nothing for another scheme, or for what is no URL. Without a scheme, it is https.
std::optional<WebAddress> parse_address(std::string_view text);

/// Says where a link on the page at `base` leads.
std::optional<WebAddress> resolve(const WebAddress& base, std::string_view link);

/// Gives any text without the user names and passwords of the addresses in it, also of those that
/// do not parse, have no scheme, or stand in the query of another. Mail addresses stay.
std::string without_credentials(std::string_view text);

/// Gives a path and query as they are requested. `text` starts with a slash or is empty.
std::string normal_target(std::string_view text);

/// Escapes what a URL cannot hold, unescapes letters and digits, and writes escapes in upper case.
std::string with_normal_escapes(std::string_view text);

}  // namespace webkind
