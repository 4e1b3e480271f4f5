#pragma once

#include "web/addresses/url.h"

namespace webkind {

/// Gives the name of the public DNS resolver whose IP address is the URL's host, or else null. They
/// serve DNS over HTTPS at their bare addresses too.
const Url* public_resolver_at(const Url& url);

}  // namespace webkind
