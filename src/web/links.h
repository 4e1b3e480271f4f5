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
std::vector<Link> links_of(std::string_view html, const WebAddress& page,
                           std::string_view product_token = "webkind");

/// Says whether a robots meta tag or one X-Robots-Tag header asks this robot not to follow links.
bool forbids_following(std::string_view directives, std::string_view product_token);

/// Says where a page that only stands in for others sends a browser.
struct Forwarding {
  /// The target of a meta refresh that a reader would not wait long for.
  std::optional<std::string> refresh;
  /// The frames of a frameset.
  std::vector<std::string> frames;
};

Forwarding forwarding_of(std::string_view html);

/// Gives the target in a meta refresh's content, as in "0; url=/new", if it is due within ten
/// seconds.
std::optional<std::string> prompt_refresh_target(std::string_view content);

}  // namespace webkind
