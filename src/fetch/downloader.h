#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <thread>

#include "fetch/robots.h"
#include "fetch/transport.h"
#include "tasks/web_page.h"

namespace webkind {

using Hosts = std::set<std::string, std::less<>>;

struct Request {
  Url address;
  /// The hosts that the user named, which may have private addresses.
  std::shared_ptr<const Hosts> named;
  /// Whether the request is for a page, in which case a meta refresh is followed like a redirect.
  bool wants_html = true;
  /// Says whether the largest frame of a frameset is given instead of it.
  bool follows_frames = true;
  /// By default the limit is that of the options.
  std::optional<std::size_t> most_bytes;
  /// For an address that was given without a scheme: whether to try http where https fails.
  bool may_fall_back = false;
  /// Says whether a redirect may lead there. It is called on the downloader's thread.
  std::function<bool(const Url&)> is_in_scope;
  /// Without this, a redirect is given as it came, and so is a page that forwards or has frames.
  bool follows_redirects = true;
  /// Lines such as "Accept: text/html".
  std::vector<std::string> headers;
  /// Once it is set, the request fails and is not sent, or not again.
  std::stop_token withdrawal;
  /// With its "#". It is for a browser, and is never sent.
  std::string fragment;

  /// For an address as the user wrote it; nothing where it is none of http or https.
  static std::optional<Request> of_user(std::string_view text);
};

/// A page as a browser has drawn it.
struct DrawnPage {
  PageBytes body;
  /// The address of the response that it was drawn from.
  Url served_at;
};

struct Download {
  /// The final address, after any redirects, also those of scripts.
  Url address;
  HttpResponse response;
  /// Set unless the status was one of success.
  std::optional<Fault> fault;
  /// The robots.txt rules for the final address, if they could be read.
  std::shared_ptr<const Robots> robots;
  /// Why the body is not whole, as WARC-Truncated says it; empty where it is.
  std::string_view truncation;
  /// Says whether a failure may be a proxy's, and not the site's.
  bool is_proxy_failure = false;
  /// Says whether nothing was sent, because the host has asked for a long pause.
  bool is_paused = false;
  /// Where it is set, `decoded` gives it in place of the response's body.
  std::optional<DrawnPage> drawn;
  /// Says whether the response was sound, and the fault is that of drawing it.
  bool has_failed_in_browser = false;
  /// That of the request, or of the last redirect that had one.
  std::string fragment;

  /// Set if the downloader itself has failed; no other field is set then.
  std::exception_ptr failure;

  /// Says whether a later run should ask again.
  [[nodiscard]] bool is_passing_failure() const;
  /// Says whether an X-Robots-Tag header asks this robot not to follow the page's links.
  [[nodiscard]] bool forbids_following(std::string_view product_token) const;
  [[nodiscard]] OrFault<PageBytes> decoded(std::size_t limit) const;
  /// Summarises the download for a store.
  [[nodiscard]] FetchReport report(Url requested,
                                   std::optional<std::size_t> depth = std::nullopt) const {
    return {std::move(requested), response.status(), is_passing_failure(), depth};
  }
};

/// The pauses that hosts have asked for with Retry-After, which outlast a run.
struct Pauses {
  /// When each host may be asked again.
  std::map<std::string, std::chrono::sys_seconds> ends;
  /// Called for each new pause, on the downloader's thread. May be empty.
  std::function<void(const std::string& host, std::chrono::sys_seconds end)> on_pause;
};

/// Fetches politely, on a thread of its own: robots.txt first, one request to a host at a time
/// with a pause after each, and every redirect checked as a new request. Threads share it.
class Downloader {
 public:
  /// Throws UsageError for an option out of range, and Error where libcurl is missing.
  explicit Downloader(FetchOptions options);
  Downloader(const Downloader&) = delete;
  Downloader& operator=(const Downloader&) = delete;
  ~Downloader() { abandon(); }

  /// Drops what is under way. Its futures, and those of later requests, throw std::future_error.
  void abandon();

  /// Takes up the pauses of earlier runs. It must be called before any `fetch`.
  void obey(Pauses pauses);

  /// `on_done` is called on the downloader's thread, and must be quick.
  void fetch(Request request, std::function<void(Download)> on_done);
  std::future<Download> fetch(Request request);

  [[nodiscard]] const FetchOptions& options() const { return options_; }
  [[nodiscard]] const std::string& product_token() const { return product_token_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    Request request;
    std::function<void(Download)> on_done;
    std::size_t redirects = 0;
    std::size_t retries = 0;
    /// Cookies last for this one chain of redirects.
    std::vector<std::string> cookies;
    /// For a frameset: the frames that are yet to come, and the largest so far or else the
    /// frameset.
    std::vector<Url> frames;
    std::optional<Download> best_frame;
    std::size_t best_frame_bytes = 0;
  };

  /// Holds the rules of a robots.txt, or why nothing may be fetched.
  struct Permission {
    std::shared_ptr<const Robots> robots;
    std::optional<Fault> fault;
    Clock::time_point expiry;
  };

  struct Host {
    std::deque<Job> jobs;
    /// Each origin of the host has its own robots.txt.
    std::map<std::string, Permission> permissions;
    /// While robots.txt is being fetched for the first job: where that stands.
    std::optional<Job> robots_job;
    Transfer transfer;
    Clock::time_point next_turn;
    /// Says whether it has a turn or a transfer ahead.
    bool is_scheduled = false;
  };

  void run(const std::stop_token& stop);
  /// Ends all jobs, and all later ones, with this failure.
  void fail(const std::exception_ptr& failure);
  /// Moves the first job on to another address.
  void forward(Host& host, Url address);
  void enqueue(Job job);
  void schedule(Host& host);
  void take_turn(Host& host);
  [[nodiscard]] bool is_paused(const Host& host) const;
  /// Returns the fault that keeps the host's first job from being fetched, if any.
  [[nodiscard]] std::optional<Fault> obstacle(Host& host) const;
  void start(Host& host, const Job& job, std::size_t most_bytes);
  void end_transfer(Host& host);
  void end_robots(Host& host, Job& job);
  void end_page(Host& host);
  /// Ends the first job, unless it has another scheme or frame to try.
  void finish(Host& host, Download download);
  [[nodiscard]] bool allows_private(const Request& request) const;

  FetchOptions options_;
  std::string product_token_;
  Pauses pauses_;
  std::map<std::string, Host> hosts_;
  std::multimap<Clock::time_point, Host*> turns_;
  std::map<const Transfer*, Host*> running_;
  std::size_t hosts_before_pruning_ = 0;
  std::unique_ptr<Transport> transport_;

  std::mutex mutex_;
  std::vector<Job> inbox_;
  bool is_abandoned_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace webkind
