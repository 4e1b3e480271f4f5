#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "web/address.h"

namespace webkind {

struct Link {
  WebAddress address;
  /// Its text, with the `alt` texts of its images.
  std::string anchor;
};

/// The links, frames and refresh of a page in UTF-8, in their order, but for those that a robot is
/// asked not to follow.
std::vector<Link> links_of(std::string_view html, const WebAddress& page);

/// Says whether a robots meta tag or an X-Robots-Tag header asks this.
bool forbids_following(std::string_view directives);

}  // namespace webkind
