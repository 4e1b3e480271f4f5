#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/addresses/url.h"
#include "web/html/html.h"

namespace webkind {

struct Link {
  Url address;
  /// The link's text, with the `alt` texts of its images.
  std::string anchor;
  /// Says whether the link or its page asks this robot not to follow it.
  bool is_nofollow = false;
};

struct PageLinks {
  /// The links, frames and refresh of the page, in their order.
  std::vector<Link> links;
  /// Links that are not http or https addresses, as written in the page.
  std::vector<std::string> unusable;
  /// Number of links past `limits::links`.
  std::size_t unread = 0;
};

/// As in a browser, a link's query is escaped in the charset of its page.
PageLinks links_of(const Html& html, const Url& page, std::string_view product_token = "webkind");

/// Says whether a robots meta tag or one X-Robots-Tag header asks this robot not to follow links.
bool forbids_following(std::string_view directives, std::string_view product_token);

/// Says where a page that only stands in for others sends a browser.
struct Forwarding {
  /// The target of a meta refresh that a reader would not wait long for.
  std::optional<Url> refresh;
  /// The frames of a frameset.
  std::vector<Url> frames;
};

Forwarding forwarding_of(const Html& html, const Url& page);

/// The value of a Refresh header or the content of a meta refresh, as in "0; url=/new".
struct Refresh {
  /// Says whether it is due within ten seconds.
  bool is_prompt = false;
  /// Empty where the page only loads itself again.
  std::string_view target;
};

/// Gives nothing for a value that browsers ignore.
std::optional<Refresh> parse_refresh(std::string_view value);

/// Gives the target of a refresh that has one and is prompt.
std::optional<std::string> prompt_refresh_target(std::string_view value);

}  // namespace webkind
