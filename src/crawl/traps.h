#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "crawl/frontier.h"

namespace webkind {

/// `address` without the parameters that only track a visitor or a session.
WebAddress without_tracking(WebAddress address);

/// Gives the form by which a crawl knows an address again, in whatever order its query is linked.
WebAddress with_sorted_query(WebAddress address);

/// Says whether the path ends as that of an image, a download or the like does.
bool is_no_page(const WebAddress& address);

/// For a link from `from` to `to`, the url's `repeats`; nothing where it looks like a way into an
/// endless set of pages, such as a calendar or a folder that holds itself.
std::optional<std::size_t> repeats_unless_trap(const FrontierUrl& from, const WebAddress& to);

/// Filters and sort orders multiply into endless queries for one path. This counts them, in fixed
/// memory.
class QueryBudget {
 public:
  /// Returns false once the path has had its share of queries with several parameters.
  bool spend(const WebAddress& address);

 private:
  std::vector<std::uint16_t> counts_ = std::vector<std::uint16_t>(std::size_t{1} << 18U);
  std::vector<bool> is_counted_ = std::vector<bool>(std::size_t{1} << 24U);
};

}  // namespace webkind
