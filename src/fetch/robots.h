#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// Gives the name at the start of a user agent, by which robots.txt and its like address a crawler.
std::string_view product_token_of(std::string_view agent);

/// Holds what a robots.txt says to one crawler, by RFC 9309. Without a text, all is allowed.
class Robots {
 public:
  struct Rule {
    bool allows = true;
    std::string pattern;
    /// Lines count from 1.
    std::size_t line = 0;
  };

  Robots() = default;
  Robots(std::string_view text, std::string_view product_token);

  /// The rule that forbids this path and query; null where it is allowed.
  [[nodiscard]] const Rule* forbidding(std::string_view target) const;
  /// The delay is in seconds. Neither it nor sitemaps are part of the RFC.
  [[nodiscard]] double crawl_delay() const { return crawl_delay_; }
  [[nodiscard]] const std::vector<std::string>& sitemaps() const { return sitemaps_; }

 private:
  /// The first that matches decides.
  std::vector<Rule> rules_;
  double crawl_delay_ = 0;
  std::vector<std::string> sitemaps_;
};

}  // namespace webkind
