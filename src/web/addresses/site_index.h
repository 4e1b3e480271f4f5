#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "web/addresses/url.h"

namespace webkind {

/// Gives an entry's path as it is compared: in one letter case, and without idle slashes.
std::string entry_path(std::string_view path);

/// Gives the one or two paths that a server may take a URL's path for, in the form of `entry_path`.
/// The first is the URL Standard's. Other servers undo escapes before they resolve "..", take a
/// backslash for a slash, and drop what follows a semicolon.
std::vector<std::string> path_readings(const Url& url);

/// Gives the path without its last segment or parameter.
std::string_view parent_path(std::string_view path);

std::uint64_t site_key(std::string_view host, std::string_view path);

/// Finds the entries that cover a URL. An entry covers its subdomains and, if it has a path, what
/// lies below that. Real lists have millions of lines, so only the entries' hashes are kept.
template <class Value>
class SiteIndex {
 public:
  struct Entry {
    std::uint64_t key = 0;
    Value value;
  };

  /// An empty host is above all others. `path` comes from `entry_path`.
  void add(std::string_view host, std::string_view path, Value value) {
    longest_path_ = std::max(longest_path_, path.size());
    has_root_ = has_root_ || host.empty();
    entries_.push_back({site_key(host, path), value});
  }

  template <class Predicate>
  void erase_if(Predicate is_unwanted) {
    std::erase_if(entries_, [&](const Entry& entry) { return is_unwanted(entry.value); });
  }

  /// Must be called between the last `add` and the first `find`.
  void sort() { std::ranges::stable_sort(entries_, {}, &Entry::key); }

  [[nodiscard]] bool has_paths() const { return longest_path_ > 0; }

  /// Calls `visit(host, path, entries)` for each host and path that has entries, until it returns
  /// false: first for the longest host, and within a host for the longest path. The entries are in
  /// the order in which they were added. `reading` is one of `path_readings`.
  template <class Visit>
  void find(const Url& url, std::string_view reading, Visit visit) const {
    if (entries_.empty()) return;
    if (reading.size() > longest_path_) reading = parent_path(reading.substr(0, longest_path_ + 1));
    for (std::string_view host = url.unicode_host(); !host.empty() || has_root_;) {
      for (std::string_view path = reading;; path = parent_path(path)) {
        const std::span<const Entry> found =
            std::ranges::equal_range(entries_, site_key(host, path), {}, &Entry::key);
        if (!found.empty() && !visit(host, path, found)) return;
        if (path.empty()) break;
      }
      if (url.host_is_ip_address() || host.empty()) return;
      host.remove_prefix(std::min(host.find('.'), host.size() - 1) + 1);
    }
  }

 private:
  std::vector<Entry> entries_;
  std::size_t longest_path_ = 0;
  bool has_root_ = false;
};

}  // namespace webkind
