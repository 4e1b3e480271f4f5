#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "crawl/recent_hashes.h"

namespace webkind {

/// Why a link is not followed. docs/crawling.md explains each.
enum class Omission : std::uint8_t {
  out_of_scope,
  nofollow,
  file,
  not_http,
  duplicate,
  trap,
  too_deep,
  too_many_hosts,
  too_many_links
};

/// Counts the links that a run leaves out. An address that a menu repeats on every page counts
/// once. Each is known by its hash.
class LeftOutLinks {
 public:
  void add(std::uint64_t link, Omission cause) {
    std::uint32_t& known = causes_[link];
    if (known != 0) return;
    known = static_cast<std::uint32_t>(cause) + 1;
    ++counts_[known - 1];
  }

  /// Counts links that were not even read.
  void add_unread(std::size_t count) {
    counts_[static_cast<std::size_t>(Omission::too_many_links)] += count;
  }

  /// Takes back a link that is followed after all, from another page.
  void remove(std::uint64_t link) {
    std::uint32_t& known = causes_[link];
    if (known != 0) --counts_[known - 1];
    known = 0;
  }

  [[nodiscard]] std::map<std::string, std::size_t> counts() const {
    std::map<std::string, std::size_t> named;
    for (std::size_t cause = 0; cause < names.size(); ++cause) {
      if (counts_[cause] > 0) named.emplace(names[cause], counts_[cause]);
    }
    return named;
  }

 private:
  static constexpr auto names =
      std::to_array<std::string_view>({"out_of_scope", "nofollow", "file", "not_http", "duplicate",
                                       "trap", "too_deep", "too_many_hosts", "too_many_links"});

  /// By the hash of each link, its Omission plus one; 0 for an unknown link.
  RecentHashes causes_{std::size_t{1} << 18U};
  std::array<std::size_t, names.size()> counts_{};
};

}  // namespace webkind
