#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "web/addresses/url.h"

namespace webkind {

/// Where a crawl may go. Threads share it.
class Scope {
 public:
  /// Takes the entries of CrawlOptions::scope. Throws UsageError for one that is no keyword and no
  /// domain.
  explicit Scope(const std::vector<std::string>& entries);

  /// Adds a seed, or the target of a seed's redirect, to the scope.
  void add_seed(const Url& seed);
  [[nodiscard]] bool holds(const Url& address) const;

 private:
  bool is_open_ = false;
  bool keeps_to_hosts_ = false;
  mutable std::mutex mutex_;
  std::set<std::string, std::less<>> hosts_;
  /// Each domain includes its subdomains.
  std::set<std::string, std::less<>> domains_;
};

}  // namespace webkind
