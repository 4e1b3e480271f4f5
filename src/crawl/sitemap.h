#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace webkind {

struct Sitemap {
  std::vector<std::string> pages;
  /// An index names further sitemaps.
  std::vector<std::string> sitemaps;
  /// The number of addresses past `limits::sitemap_urls`.
  std::size_t unread = 0;
};

/// Reads the XML of sitemaps.org, an RSS or Atom feed, or a list of URLs, as far as it is whole.
Sitemap parse_sitemap(std::string_view bytes);

}  // namespace webkind
