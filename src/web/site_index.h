#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "web/url.h"

namespace webkind {

/// Finds the entry that covers a URL. An entry covers its subdomains and, if it has a path, what
/// lies below that. Real lists have millions of lines, so only the entries' hashes are kept.
class SiteIndex {
 public:
  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t value = 0;
  };

  struct Match {
    std::string host;
    std::string path;
    /// All entries for this host and path, in the order in which they were added.
    std::span<const Entry> entries;
  };

  void add(const Url& url, std::uint32_t value);
  /// Must be called between the last `add` and the first `find`.
  void sort();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// Finds the longest host of at least `shortest_host` bytes, and then the longest path.
  [[nodiscard]] std::optional<Match> find(const Url& url, std::size_t shortest_host = 0) const;

 private:
  std::vector<Entry> entries_;
  bool has_paths_ = false;
};

}  // namespace webkind
