#pragma once

#include <memory>

#include "model/site_table.h"
#include "web/addresses/url.h"

namespace webkind {

/// The entry that covers a host. It points into the host and the table.
struct KnownSite {
  std::string_view entry;
  const SiteProfile* profile = nullptr;
  const SiteTable* table = nullptr;
};

/// The shipped tables of known sites. Threads share them.
class KnownSites {
 public:
  /// A table that is not installed is left out. Throws Error for one that is damaged.
  static std::shared_ptr<const KnownSites> shipped();

  /// Of two tables with the same entry, the first decides.
  explicit KnownSites(std::vector<SiteTable> tables) : tables_(std::move(tables)) {}

  /// Finds the longest entry. Only an entry for a suffix reaches across a public suffix, and a
  /// platform's entry does not cover its users' sites.
  [[nodiscard]] std::optional<KnownSite> find(const Url& url) const;
  /// Brings into the cache what `find` is most likely to read.
  void prefetch(const Url& url) const;
  [[nodiscard]] const std::vector<SiteTable>& tables() const { return tables_; }

 private:
  [[nodiscard]] std::optional<KnownSite> longest_entry(const Url& url) const;

  std::vector<SiteTable> tables_;
};

}  // namespace webkind
