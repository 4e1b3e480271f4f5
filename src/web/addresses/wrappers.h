#pragma once

#include <optional>
#include <string>
#include <vector>

#include "web/addresses/url.h"

namespace webkind {

/// The parts of a URL that wraps others, as a translation proxy, an archive or a redirect does.
struct Unwrapped {
  struct Wrapper {
    Url address;
    /// The host of the service, without a label that holds the address within.
    std::string service;
  };

  /// From the outside in.
  std::vector<Wrapper> wrappers;
  /// The addresses that wrap no other. There are several where a parameter is repeated, and none
  /// where the URL holds more than `limits::wrapped_addresses`.
  std::vector<Url> targets;
};

/// Gives nothing for a URL that wraps no other. The services are those of wrappers.txt.
std::optional<Unwrapped> unwrap(const Url& url);

/// Gives the services that show each site on a subdomain of their own, as "translate.goog" does.
std::vector<std::string> wrappers_by_subdomain();

}  // namespace webkind
