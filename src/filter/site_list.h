#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filter/host_patterns.h"
#include "formats/list_syntax.h"
#include "web/address_ranges.h"
#include "web/site_index.h"

namespace webkind {

using Warn = std::function<void(const std::string&)>;

/// The entries of one allow list or deny list, as it was at one moment.
class SiteList {
 public:
  struct Match {
    /// The entry with the longer host ranks higher, and then that with the longer path.
    std::pair<std::size_t, std::size_t> rank;
    std::uint32_t line = 0;
  };

  /// Warns once of all lines that are skipped. Throws Error where the file cannot be read.
  SiteList(const std::filesystem::path& path, bool denies, const Warn& warn);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::optional<Match> find(const Url& url) const;

 private:
  void add_sites(const ListLine& named, std::uint32_t line);

  SiteIndex sites_;
  /// A deny list can exempt sites from its own entries.
  SiteIndex exceptions_;
  AddressRanges ranges_;
  HostPatterns patterns_;
  std::vector<std::uint32_t> pattern_lines_;
  std::size_t size_ = 0;
};

}  // namespace webkind
