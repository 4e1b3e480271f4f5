#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fault.h"

namespace webkind {

/// A URL as a person would read it. The scheme, user and fragment say nothing of a page's
/// kind, and are left out.
struct Url {
  /// The host is in lower case, in Unicode rather than punycode, and without a final dot.
  std::string host;
  /// The path and query after the first slash, in UTF-8 without percent-escapes.
  std::string path;
  bool host_is_ip_address = false;
  /// No model reads it.
  std::optional<std::uint16_t> port;
  /// The path and query as they were written.
  std::string target;
};

/// Reads a URL much as WHATWG's URL Standard does, but as an address bar would: the scheme may be
/// missing, and "host:443" is a host and a port.
OrFault<Url> parse_url(std::string_view text);

/// Gives a URL without what clings to it when it is copied: spaces, quotes, angle brackets, and a
/// comma or semicolon after it.
std::string_view bare_url(std::string_view text);

/// The bytes that percent-escapes stand for.
std::string percent_decode(std::string_view text);

/// Without what the URL Standard ignores: controls and spaces around it, tabs and line ends within.
std::string without_blanks(std::string_view text);
/// Resolves "." and ".." in a path without its first slash.
std::string without_dot_segments(std::string_view path);

/// Says whether anyone can register a name right below this one, as below "co.uk" or "github.io".
bool is_public_suffix(std::string_view host);

/// Gives the size of a host's registrable domain, or of the host where it has none.
std::size_t domain_size_of(const Url& url);

/// Gives the host that stands for a whole site in a list. It has no leading "www.", unless a public
/// suffix would remain.
std::string_view listed_host(std::string_view host);

/// Without a leading "www.", where a domain remains. Models' features rely on it.
std::string_view without_www(std::string_view host);

/// In punycode; empty where it has none.
std::string ascii_host(const Url& url);

/// The registrable domain by the Public Suffix List: "bbc.co.uk" for "news.bbc.co.uk".
std::string site_of(const Url& url);

}  // namespace webkind
