#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crawl/left_out.h"
#include "fetch/downloader.h"
#include "store/store.h"

namespace webkind {

/// An address that a crawl means to visit.
struct FrontierUrl {
  Url address;
  bool is_sitemap = false;
  std::size_t depth = 0;
  /// The highest priority is visited first; ties go to the url that was found first.
  double priority = 0;
  /// Number of consecutive pages without new content that led here or, for a sitemap, the number of
  /// sitemap indexes that did.
  std::size_t repeats = 0;
};

/// The priority of a url at this depth, unless its promise is known. The options must name an
/// order.
double priority_at(std::size_t depth, const CrawlOptions& options);

/// The urls of a crawl. They lie in the store, and only each host's best is in memory.
/// A host gives its next url only when the last is settled, so that the order is exact for it.
class Frontier {
 public:
  /// The result of visiting a url.
  struct Outcome {
    /// False where robots.txt or the guard against private addresses kept it from the server.
    bool was_requested = true;
    bool is_passing_failure = false;
    /// Where any redirects led, unless it failed.
    std::optional<Url> reached;

    static Outcome of(const Download& download);
  };

  /// Goes on where an earlier run has stopped, and tries its passing failures again.
  Frontier(Store& store, const CrawlOptions& options);

  /// Says why, where a limit keeps the url out.
  std::optional<Omission> add(const FrontierUrl& url);
  [[nodiscard]] bool knows(const Url& address) const;
  /// Takes the best url of an idle host. Best-first waits a while for a busy host that has a much
  /// better one.
  std::optional<FrontierUrl> take();
  void settle(const FrontierUrl& url, const Outcome& outcome);

  [[nodiscard]] std::size_t waiting() const { return waiting_; }
  /// Counts the urls that have been taken and not yet settled.
  [[nodiscard]] std::size_t under_way() const { return busy_.size(); }
  /// Counts the requests of all runs on the store.
  [[nodiscard]] std::size_t pages_requested() const { return pages_; }

 private:
  struct Rank {
    double priority = 0;
    std::int64_t number = 0;
    std::string host;

    bool operator<(const Rank& other) const {
      return priority == other.priority ? number < other.number : priority > other.priority;
    }
  };

  struct Host {
    std::optional<Rank> best;
    bool is_busy = false;
    std::chrono::steady_clock::time_point busy_since;
    std::size_t pages = 0;
  };

  struct Seen {
    std::int64_t hash = 0;
    double priority = 0;
  };

  /// Gives the hash that stands for an address in the frontier.
  [[nodiscard]] std::int64_t key_of(const Url& address) const;

  /// Looks up the host's best url, and offers it if the host is free.
  void rank(const std::string& name, Host& host);

  Store* store_;
  const CrawlOptions* options_;
  std::map<std::string, Host> hosts_;
  std::set<Rank> free_;
  std::set<const Host*> busy_;
  /// Most links are menus that were seen a moment ago. This spares the store from them.
  std::vector<Seen> seen_;
  std::size_t waiting_ = 0;
  std::size_t pages_ = 0;
};

}  // namespace webkind
