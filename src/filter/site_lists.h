#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lists/site_list.h"
#include "lists/watched_list.h"
#include "webkind/options.h"

namespace webkind {

/// The user's lists of what to allow and to deny. Threads share it.
class SiteLists {
  struct File {
    std::shared_ptr<WatchedList> list;
    bool denies = false;
  };

 public:
  /// The entries of all lists at one moment.
  class Snapshot {
   public:
    /// Decides by the most specific entry that covers the URL. Of two equal ones, that which denies
    /// wins. Where servers differ on what a path means, it is denied if any meaning is, and allowed
    /// only if all are.
    [[nodiscard]] std::optional<Decision> decide(const Url& url) const;
    [[nodiscard]] bool is_empty() const { return lists_.empty(); }
    [[nodiscard]] std::vector<std::shared_ptr<const SiteList>> lists() const;

   private:
    friend class SiteLists;

    [[nodiscard]] std::optional<Decision> decide(const Url& url, std::string_view path) const;
    [[nodiscard]] std::optional<Decision> denial_by_parameter(const Url& url,
                                                              std::string_view path) const;

    std::vector<std::pair<const File*, std::shared_ptr<const SiteList>>> lists_;
    bool has_paths_ = false;
  };

  /// Throws Error for a list that cannot be read.
  explicit SiteLists(const ClassifierOptions& options);

  /// Reloads the lists that have changed, and returns the entries in force.
  [[nodiscard]] Snapshot current() const;

 private:
  /// The lists that deny come first.
  std::vector<File> files_;
};

}  // namespace webkind
