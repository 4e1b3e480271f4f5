#include "crawl/frontier.h"

#include <algorithm>

#include "base/files.h"
#include "crawl/link_syntax.h"
#include "web/addresses/credentials.h"

namespace webkind {
namespace {

constexpr std::size_t recently_seen = 1U << 16U;
/// Best-first passes over a url that promises less than this share of a busy host's best.
constexpr double share_worth_taking = 0.6;
/// A host that takes this much longer than the pause between requests is waited for no more.
constexpr double seconds_of_patience = 1;

}  // namespace

double priority_at(std::size_t depth, const CrawlOptions& options) {
  // A promise is at most 1, so seeds and sitemaps come first.
  if (options.order == CrawlOrder::best_first) return 2;
  return static_cast<double>(depth) * (options.order == CrawlOrder::depth_first ? 1 : -1);
}

Frontier::Outcome Frontier::Outcome::of(const Download& download) {
  if (!download.fault) return {.reached = download.address};
  const std::string_view cause = download.fault->reason;
  return {.was_requested = cause != reason::robots && cause != reason::private_address,
          .is_passing_failure = download.is_passing_failure()};
}

Frontier::Frontier(Store& store, const CrawlOptions& options)
    : store_(&store), options_(&options), seen_(recently_seen) {
  const Store::Lock database(store);
  database->run(
      "UPDATE frontier SET state = iif(depth <= coalesce(?, depth), 'waiting', 'too_deep') "
      "WHERE state IN ('waiting', 'too_deep', 'failed')",
      options.depth);
  for (auto rows = database->select("SELECT host, sum(state = 'waiting'), sum(state = 'done' AND "
                                    "kind = 'page') FROM frontier GROUP BY host");
       rows.next();) {
    waiting_ += static_cast<std::size_t>(rows.integer(1));
    pages_ += hosts_[std::string(rows.text(0))].pages = static_cast<std::size_t>(rows.integer(2));
  }
  for (auto& [name, host] : hosts_) rank(name, host);
}

// A store of an earlier release knows its seeds, and where redirects led, by the unsorted form.
std::int64_t Frontier::key_of(const Url& address) const {
  const std::int64_t exact = hash_of(address);
  const std::int64_t sorted = hash_of(with_sorted_query(address));
  const bool is_known_unsorted =
      exact != sorted &&
      Store::Lock(*store_)->number("SELECT 1 FROM frontier WHERE hash = ?", exact);
  return is_known_unsorted ? exact : sorted;
}

void Frontier::rank(const std::string& name, Host& host) {
  if (host.best) free_.erase(*host.best);
  host.best.reset();
  if (host.pages >= options_->max_pages_per_host.value_or(SIZE_MAX)) return;
  const Store::Lock database(*store_);
  auto rows = database->select(
      "SELECT priority, number FROM frontier WHERE host = ? AND state = 'waiting' ORDER BY "
      "priority DESC, number LIMIT 1",
      name);
  if (!rows.next()) return;
  host.best = {rows.real(0), rows.integer(1), name};
  if (!host.is_busy) free_.insert(*host.best);
}

bool Frontier::knows(const Url& address) const {
  const std::int64_t hash = key_of(address);
  return seen_[static_cast<std::uint64_t>(hash) % seen_.size()].hash == hash ||
         Store::Lock(*store_)->number("SELECT 1 FROM frontier WHERE hash = ?", hash);
}

std::optional<Omission> Frontier::add(const FrontierUrl& url) {
  const std::int64_t hash = key_of(url.address);
  Seen& seen = seen_[static_cast<std::uint64_t>(hash) % seen_.size()];
  if (seen.hash == hash && seen.priority >= url.priority) return std::nullopt;
  const std::string name(url.address.host());
  const bool is_too_deep = url.depth > options_->depth.value_or(SIZE_MAX);
  if (!hosts_.contains(name)) {
    if (is_too_deep) return Omission::too_deep;
    if (hosts_.size() >= options_->max_hosts.value_or(SIZE_MAX)) return Omission::too_many_hosts;
  }
  if (!is_too_deep) seen = {hash, url.priority};

  const Store::Lock database(*store_);
  const auto was_waiting =
      database->number("SELECT state = 'waiting' FROM frontier WHERE hash = ?", hash);
  const char* state = is_too_deep ? "too_deep" : "waiting";
  const auto is_waiting =
      was_waiting
          ? database->number(
                "UPDATE frontier SET state = ?1, priority = max(priority, ?2), depth = min(depth, "
                "?3) WHERE hash = ?4 AND ?1 = 'waiting' "
                "AND (state = 'too_deep' OR (state = 'waiting' AND priority < ?2)) RETURNING 1",
                state, url.priority, url.depth, hash)
          : database->number(
                "INSERT INTO frontier VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING state = "
                "'waiting'",
                hash, url.address.text(), name, url.is_sitemap ? "sitemap" : "page", state,
                url.depth, url.priority, url.repeats);
  if (is_too_deep &&
      database->number("SELECT state = 'too_deep' FROM frontier WHERE hash = ?", hash) == 1)
    return Omission::too_deep;
  if (is_waiting != 1) return std::nullopt;
  if (was_waiting != 1) ++waiting_;
  Host& host = hosts_[name];
  if (!host.best || host.best->priority < url.priority) rank(name, host);
  return std::nullopt;
}

std::optional<FrontierUrl> Frontier::take() {
  if (free_.empty()) return std::nullopt;
  const Rank best = *free_.begin();
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> patience(options_->fetching.delay + seconds_of_patience);
  const auto has_much_better = [&](const Host* host) {
    return host->best && now - host->busy_since < patience &&
           best.priority < share_worth_taking * std::min(host->best->priority, 1.0);
  };
  if (options_->order == CrawlOrder::best_first && std::ranges::any_of(busy_, has_much_better))
    return std::nullopt;
  const Store::Lock database(*store_);
  FrontierUrl url;
  {
    auto rows = database->select(
        "SELECT url, kind = 'sitemap', depth, repeats FROM frontier WHERE number = ?", best.number);
    const auto address = rows.next() ? parse_address(rows.text(0)) : std::nullopt;
    if (!address) fail_in(store_->path(), "the frontier holds what is no URL");
    url = {*address, rows.integer(1) == 1, static_cast<std::size_t>(rows.integer(2)), best.priority,
           static_cast<std::size_t>(rows.integer(3))};
  }
  // Should the run be killed, the next one takes it for a passing failure.
  database->run("UPDATE frontier SET state = 'failed' WHERE number = ?", best.number);
  --waiting_;
  Host& host = hosts_[best.host];
  host.is_busy = true;
  host.busy_since = now;
  busy_.insert(&host);
  rank(best.host, host);
  return url;
}

void Frontier::settle(const FrontierUrl& url, const Outcome& outcome) {
  const Store::Lock database(*store_);
  const char* state = outcome.was_requested ? "done" : "skipped";
  if (!outcome.is_passing_failure)
    database->run("UPDATE frontier SET state = ? WHERE hash = ?", state, key_of(url.address));
  if (outcome.reached && outcome.reached->text() != url.address.text()) {
    const Url& reached = *outcome.reached;
    const std::int64_t hash = key_of(reached);
    if (database->number("SELECT state = 'waiting' FROM frontier WHERE hash = ?", hash) == 1)
      --waiting_;
    database->run(
        "INSERT INTO frontier VALUES (NULL, ?, ?, ?, 'page', 'skipped', ?, 0, 0) "
        "ON CONFLICT (hash) DO UPDATE SET state = 'skipped' WHERE state IN ('waiting', 'too_deep')",
        hash, without_credentials(reached.text()), std::string(reached.host()), url.depth);
    const std::string name(reached.host());
    rank(name, hosts_[name]);
  }
  const std::string name(url.address.host());
  Host& host = hosts_[name];
  if (outcome.was_requested && !url.is_sitemap) {
    ++host.pages;
    ++pages_;
  }
  host.is_busy = false;
  busy_.erase(&host);
  rank(name, host);
}

}  // namespace webkind
