#pragma once

#include <list>
#include <mutex>

#include "filter/watched_list.h"
#include "webkind/options.h"

namespace webkind {

/// The user's lists of what to allow and to deny. Threads share it.
class SiteLists {
 public:
  /// The entries of all lists at one moment.
  class Snapshot {
   public:
    /// Decides by the most specific entry that covers the URL. Of two equal ones, that which denies
    /// wins.
    [[nodiscard]] std::optional<Decision> decide(const Url& url) const;
    [[nodiscard]] bool is_empty() const { return lists_.empty(); }

   private:
    friend class SiteLists;

    std::vector<std::pair<const WatchedList*, std::shared_ptr<const SiteList>>> lists_;
  };

  /// Throws Error for a list that cannot be read.
  SiteLists(const FilterOptions& options, const Warn& warn);

  /// Reads those lists again that have changed.
  [[nodiscard]] Snapshot current() const;

 private:
  mutable std::mutex mutex_;
  /// The lists that deny come first.
  mutable std::list<WatchedList> lists_;
};

}  // namespace webkind
