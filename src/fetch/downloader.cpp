#include "fetch/downloader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/version.h"
#include "fetch/private_address.h"
#include "web/addresses/credentials.h"
#include "web/addresses/fragment.h"
#include "web/addresses/url.h"
#include "web/content/links.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_redirects = 10;
constexpr std::size_t most_frames = 4;
/// A page that only forwards is small, and this thread has no time to read large ones.
constexpr std::size_t largest_forwarding_page = 32 * limits::kibibyte;
/// A host that asks for a longer pause is left alone, and its pages fail for now.
constexpr auto longest_pause = 120s;
/// RFC 9309, section 2.4.
constexpr auto life_of_robots = 24h;
constexpr auto life_of_failure = 10min;
constexpr std::size_t idle_hosts_kept = 5000;

FetchOptions checked(FetchOptions options) {
  const auto require = [](bool is_right, const char* message) {
    if (!is_right) throw UsageError(with_options(message));
  };
  require(options.delay >= 0 && options.delay <= 3600, "`delay` must be from 0 to 3600 seconds");
  require(options.timeout >= 0.01 && options.timeout <= 3600,
          "`timeout` must be from 0.01 to 3600 seconds");
  require(options.max_bytes >= 1 && options.max_bytes <= limits::document_bytes,
          "`max_bytes` must be from 1 to 33554432");
  require(options.connections >= 1 && options.connections <= 256,
          "`connections` must be from 1 to 256");
  require(options.rendering.timeout >= 1 && options.rendering.timeout <= 3600,
          "`render_timeout` must be from 1 to 3600 seconds");
  require(options.retries <= 10, "`retries` must be at most 10");
  require(std::ranges::all_of(options.user_agent, [](char c) { return c >= ' ' && c <= '~'; }),
          "`user_agent` must be one line of ASCII");
  if (options.user_agent.empty())
    options.user_agent = "webkind/" + release_version() + " (page classifier)";
  return options;
}

Forwarding forwarding_in(const Transfer& transfer, const Request& request) {
  const HttpResponse& response = transfer.response;
  const Url& address = request.address;
  if (!request.wants_html || !request.follows_redirects || response.status() / 100 != 2) return {};
  if (const auto target = prompt_refresh_target(response.field("Refresh")))
    return {.refresh = resolve(address, *target)};
  if (transfer.fault || response.body.size() > largest_forwarding_page) return {};
  const auto decoded = response.decoded(largest_forwarding_page);
  const auto* page = std::get_if<PageBytes>(&decoded);
  if (page == nullptr) return {};
  Warnings ignored;
  const auto decoded_page = Html::of(page->bytes, {.of_header = page->charset}, ignored);
  const auto* html = std::get_if<Html>(&decoded_page);
  return html == nullptr ? Forwarding() : forwarding_of(*html, address);
}

/// Says whether a response shows that a proxy or a network's gateway has made it.
bool is_proxy_error(const HttpResponse& response) {
  const int status = response.status();
  return status == 407 || status == 511 ||
         (status >= 400 && (!response.field("X-Squid-Error").empty() ||
                            contains(response.field("Proxy-Status"), "error=")));
}

Fault proxy_fault(int status) {
  return Fault::error(reason::http_error, fmt::format("the proxy gave HTTP status {}", status));
}

std::optional<std::string_view> redirect_of(const HttpResponse& response) {
  const std::string_view location = response.field("Location");
  return response.status() / 100 == 3 && !location.empty() ? std::optional(location) : std::nullopt;
}

Fault status_fault(int status, bool was_redirected, const Url& address) {
  std::string message = fmt::format("HTTP status {}", status);
  if (was_redirected)
    message += " after a redirect or refresh to " + without_credentials(address.text());
  return Fault::error(reason::http_error, std::move(message));
}

}  // namespace

std::optional<Request> Request::of_user(std::string_view text) {
  text = bare_url(text);
  auto address = parse_address(text);
  if (!address) return std::nullopt;
  auto named = std::make_shared<const Hosts>(Hosts{std::string(address->host())});
  return Request{.address = std::move(*address),
                 .named = std::move(named),
                 .may_fall_back = !is_web_address(trim(text)),
                 .fragment = fragment_of(text)};
}

bool Download::is_passing_failure() const {
  if (!fault) return false;
  // Without rules, it is robots.txt that has failed.
  if (is_proxy_failure || has_failed_in_browser || !robots) return true;
  if (fault->reason == reason::http_error)
    return response.status() >= 500 || is_among(response.status(), std::array{408, 425, 429});
  return is_among(fault->reason,
                  std::array{reason::timeout, reason::unreachable, reason::private_address});
}

bool Download::forbids_following(std::string_view product_token) const {
  return std::ranges::any_of(response.fields("X-Robots-Tag"), [&](std::string_view header) {
    return webkind::forbids_following(header, product_token);
  });
}

OrFault<PageBytes> Download::decoded(std::size_t limit) const {
  if (drawn) return drawn->body;
  return fault ? *fault : response.decoded(limit);
}

Downloader::Downloader(FetchOptions options)
    : options_(checked(std::move(options))),
      product_token_(product_token_of(options_.user_agent)),
      transport_(load_module<CurlModule>()->make_transport(options_)),
      thread_([this](const std::stop_token& stop) {
        try {
          run(stop);
        } catch (...) {
          fail(std::current_exception());
        }
      }) {}

void Downloader::fail(const std::exception_ptr& failure) {
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  const auto end_all = [&](auto& jobs) {
    for (const Job& job : jobs) {
      if (job.on_done) job.on_done({.failure = failure});
    }
    jobs.clear();
  };
  end_all(inbox_);
  for (auto& [name, host] : hosts_) end_all(host.jobs);
}

void Downloader::abandon() {
  if (!thread_.request_stop()) return;
  transport_->wake();
  thread_.join();
  const std::scoped_lock lock(mutex_);
  is_abandoned_ = true;
  inbox_.clear();
  for (auto& [name, host] : hosts_) host.jobs.clear();
}

void Downloader::obey(Pauses pauses) {
  const std::scoped_lock lock(mutex_);
  pauses_ = std::move(pauses);
}

void Downloader::fetch(Request request, std::function<void(Download)> on_done) {
  {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
      on_done({.failure = failure_});
    } else if (!is_abandoned_) {
      inbox_.push_back({std::move(request), std::move(on_done)});
    }
  }
  transport_->wake();
}

std::future<Download> Downloader::fetch(Request request) {
  const auto promise = std::make_shared<std::promise<Download>>();
  auto future = promise->get_future();
  fetch(std::move(request), [promise](Download download) {
    if (download.failure) {
      promise->set_exception(download.failure);
    } else {
      promise->set_value(std::move(download));
    }
  });
  return future;
}

void Downloader::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    {
      const std::scoped_lock lock(mutex_);
      for (Job& job : inbox_) enqueue(std::move(job));
      inbox_.clear();
    }
    const auto has_turn = [&] { return !turns_.empty() && running_.size() < options_.connections; };
    while (has_turn() && turns_.begin()->first <= Clock::now())
      take_turn(*turns_.extract(turns_.begin()).mapped());
    const auto pause =
        has_turn()
            ? std::chrono::ceil<std::chrono::milliseconds>(turns_.begin()->first - Clock::now())
            : 1s;
    for (const Transfer* transfer : transport_->wait(std::clamp(pause, 0ms, 1000ms)))
      end_transfer(*running_.extract(transfer).mapped());
    if (hosts_.size() < hosts_before_pruning_ + idle_hosts_kept) continue;
    std::erase_if(hosts_, [](const auto& named) {
      return !named.second.is_scheduled && named.second.next_turn < Clock::now();
    });
    hosts_before_pruning_ = hosts_.size();
  }
}

void Downloader::enqueue(Job job) {
  const std::string name(job.request.address.host());
  Host& host = hosts_[name];
  if (const auto pause = pauses_.ends.extract(name))
    host.next_turn = Clock::now() + (pause.mapped() - std::chrono::system_clock::now());
  host.jobs.push_back(std::move(job));
  if (!host.is_scheduled) schedule(host);
}

void Downloader::schedule(Host& host) {
  host.is_scheduled = !host.jobs.empty();
  // What needs no request, or would wait too long for one, is answered at once.
  if (host.is_scheduled)
    turns_.emplace(obstacle(host) ? Clock::now() : std::max(host.next_turn, Clock::now()), &host);
}

bool Downloader::allows_private(const Request& request) const {
  return options_.allow_private ||
         (request.named && request.named->contains(request.address.host()));
}

bool Downloader::is_paused(const Host& host) const {
  return host.next_turn >
         Clock::now() + longest_pause + std::chrono::duration<double>(options_.delay);
}

std::optional<Fault> Downloader::obstacle(Host& host) const {
  const Request& request = host.jobs.front().request;
  if (request.withdrawal.stop_requested()) return Fault::error(reason::not_fetched, "withdrawn");
  if (!allows_private(request) && is_private_host(std::string(request.address.host())))
    return Fault::error(reason::private_address,
                        std::string(request.address.host()) +
                            with_options(" is a private address; see `allow_private`"));
  if (is_paused(host)) {
    const auto end = std::chrono::system_clock::now() + (host.next_turn - Clock::now());
    return Fault::error(reason::unreachable,
                        "the host has asked for a pause until " +
                            utc_time(std::chrono::round<std::chrono::seconds>(end)));
  }
  const auto known = host.permissions.find(request.address.origin());
  if (known == host.permissions.end() || known->second.expiry < Clock::now()) return std::nullopt;
  if (!known->second.robots) return known->second.fault;
  const Robots::Rule* rule = known->second.robots->forbidding(request.address.target());
  if (rule == nullptr) return std::nullopt;
  return Fault::error(reason::robots, fmt::format("line {} of robots.txt forbids it", rule->line));
}

void Downloader::take_turn(Host& host) {
  const Request& request = host.jobs.front().request;
  if (auto fault = obstacle(host)) {
    // The next job may be of another origin.
    host.robots_job.reset();
    finish(host, {.fault = std::move(fault), .is_paused = is_paused(host)});
    schedule(host);
  } else if (host.next_turn > Clock::now()) {
    schedule(host);
  } else if (host.permissions[request.address.origin()].expiry > Clock::now()) {
    start(host, host.jobs.front(), request.most_bytes.value_or(options_.max_bytes));
  } else {
    if (!host.robots_job) {
      host.robots_job = {
          .request = {.address = request.address, .named = request.named, .wants_html = false}};
      Url& address = host.robots_job->request.address;
      address = address.with_target("/robots.txt");
    }
    start(host, *host.robots_job, limits::robots_bytes);
  }
}

void Downloader::start(Host& host, const Job& job, std::size_t most_bytes) {
  const Request& request = job.request;
  host.transfer = {.url = request.address.text(),
                   .allows_private = allows_private(request),
                   .wants_html = request.wants_html,
                   .most_bytes = most_bytes,
                   .headers = request.headers,
                   .cookies = job.cookies};
  running_[&host.transfer] = &host;
  transport_->start(host.transfer);
}

void Downloader::end_transfer(Host& host) {
  if (auto& fault = host.transfer.fault; fault && fault->reason == reason::private_address)
    fault->message += with_options("; see `allow_private`");
  Job& job = host.robots_job ? *host.robots_job : host.jobs.front();
  job.cookies = std::move(host.transfer.cookies);
  const std::string origin = host.jobs.front().request.address.origin();
  std::chrono::duration<double> pause =
      host.transfer.is_worth_retrying ? host.transfer.retry_after : 0s;
  if (pause > 0s && pauses_.on_pause) {
    const auto now = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now());
    pauses_.on_pause(std::string(host.jobs.front().request.address.host()),
                     now + host.transfer.retry_after);
  }
  const bool has_other_scheme = host.jobs.front().request.may_fall_back && host.transfer.fault;
  if (host.transfer.is_worth_retrying && job.retries < options_.retries && pause <= longest_pause &&
      !has_other_scheme) {
    if (pause == 0s) pause = 500ms * (1U << job.retries);
    ++job.retries;
  } else if (host.robots_job) {
    end_robots(host, job);
  } else {
    end_page(host);
  }
  const auto& robots = host.permissions[origin].robots;
  const double asked = robots ? std::min<double>(robots->crawl_delay(), longest_pause.count()) : 0;
  pause = std::max(pause, std::chrono::duration<double>(std::max(options_.delay, asked)));
  host.next_turn = Clock::now() + std::chrono::ceil<Clock::duration>(pause);
  host.transfer = {};
  schedule(host);
}

// RFC 9309, section 2.3.1.
void Downloader::end_robots(Host& host, Job& job) {
  const Transfer& transfer = host.transfer;
  if (const auto location = redirect_of(transfer.response);
      location && job.redirects++ < most_redirects) {
    const auto next = resolve(job.request.address, *location);
    if (next) job.request.address = *next;
    if (next && (allows_private(job.request) || !is_private_host(std::string(next->host()))))
      return;
  }
  const int status = transfer.response.status();
  Permission permission{.expiry = Clock::now() + life_of_failure};
  if (is_proxy_error(transfer.response)) {
    permission.fault = proxy_fault(status);
  } else if (transfer.fault && transfer.fault->reason != reason::too_large) {
    permission.fault = transfer.fault;
  } else if (status >= 500 || status == 429) {
    permission.fault = Fault::error(
        reason::robots,
        fmt::format("robots.txt gave HTTP status {}, which forbids all for now", status));
  } else {
    const auto decoded = transfer.response.decoded(limits::document_bytes);
    const auto* text = status / 100 == 2 ? std::get_if<PageBytes>(&decoded) : nullptr;
    permission = {.robots = std::make_shared<const Robots>(text == nullptr ? "" : text->bytes,
                                                           product_token_),
                  .expiry = Clock::now() + life_of_robots};
  }
  host.permissions[host.jobs.front().request.address.origin()] = std::move(permission);
  host.robots_job.reset();
}

void Downloader::end_page(Host& host) {
  Transfer& transfer = host.transfer;
  Job& job = host.jobs.front();
  const int status = transfer.response.status();
  auto [next, frames] = forwarding_in(transfer, job.request);
  if (next && next->text() == job.request.address.text()) next.reset();
  const auto location =
      job.request.follows_redirects ? redirect_of(transfer.response) : std::nullopt;
  if (location) next = resolve(job.request.address, *location);
  if (location || next) {
    if (!next || job.redirects++ == most_redirects) {
      transfer.fault =
          Fault::error(reason::bad_redirect,
                       next ? "too many redirects" : "redirected to what is not http or https");
    } else if (job.request.is_in_scope && !job.request.is_in_scope(*next)) {
      transfer.fault =
          Fault::error(reason::out_of_scope, "redirected to " + without_credentials(next->text()) +
                                                 with_options("; see `scope`"));
    } else {
      if (location && contains(*location, "#")) job.request.fragment = fragment_of(*location);
      forward(host, std::move(*next));
      return;
    }
  } else if (is_proxy_error(transfer.response)) {
    transfer.fault = proxy_fault(status);
  } else if (status >= 300) {
    transfer.fault = status_fault(status, job.redirects > 0, job.request.address);
  } else if (job.request.follows_frames && !job.best_frame) {
    frames.resize(std::min(frames.size(), most_frames));
    job.frames = std::move(frames);
  }
  // A filtering proxy's refusal need not say whose it is.
  const bool is_proxy_failure =
      is_proxy_error(transfer.response) ||
      (transfer.is_relayed && is_among(status, std::array{401, 403, 451}));
  finish(host, {.response = std::move(transfer.response),
                .fault = std::move(transfer.fault),
                .truncation = transfer.truncation,
                .is_proxy_failure = is_proxy_failure});
}

void Downloader::forward(Host& host, Url address) {
  Job job = std::move(host.jobs.front());
  host.jobs.pop_front();
  job.request.address = std::move(address);
  job.request.may_fall_back = false;
  enqueue(std::move(job));
}

void Downloader::finish(Host& host, Download download) {
  Job& job = host.jobs.front();
  const auto& fault = download.fault;
  const bool is_silent =
      fault && (fault->reason == reason::unreachable || fault->reason == reason::timeout);
  if (is_silent && std::exchange(job.request.may_fall_back, false)) {
    job.request.address = job.request.address.without_tls();
    return;
  }
  download.robots = host.permissions[job.request.address.origin()].robots;
  download.address = std::move(job.request.address);
  download.fragment = job.request.fragment;
  if (!job.best_frame ||
      (!download.fault && download.response.body.size() > job.best_frame_bytes)) {
    if (job.best_frame) job.best_frame_bytes = download.response.body.size();
    job.best_frame = std::move(download);
  }
  if (job.frames.empty()) {
    job.on_done(std::move(*job.best_frame));
    host.jobs.pop_front();
    return;
  }
  Url frame = std::move(job.frames.back());
  job.frames.pop_back();
  job.redirects = job.retries = 0;
  forward(host, std::move(frame));
}

}  // namespace webkind
