#include "render/renderer.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/thread_pool.h"
#include "render/page_requests.h"
#include "web/content/gaps.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t most_browsers = 4;

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

std::optional<std::filesystem::path> find_on_path(const std::filesystem::path& name) {
  const std::string folders = path_in_environment("PATH");
  for (const std::string_view folder : split(folders, ":")) {
    if (is_program(folder / name)) return absolute(folder / name);
  }
  return std::nullopt;
}

std::filesystem::path find_browser(const std::filesystem::path& named) {
  if (!named.empty()) {
    if (const auto found = named.has_parent_path() ? std::nullopt : find_on_path(named))
      return *found;
    if (!is_program(named))
      fail_in(named, with_options("no such program; `browser` takes Chromium or Chrome"));
    return absolute(named);
  }
  for (const char* name :
       {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}) {
    if (const auto found = find_on_path(name)) return *found;
  }
  throw Error(
      with_options("`render` needs Chromium or Chrome; install one, or name it with "
                   "`browser`"));
}

std::unique_ptr<Browser> start_browser(const RenderOptions& options) {
  const std::filesystem::path program = find_browser(options.browser);
  const std::string choice =
      with_options("or, if you trust the pages with your account, do without it: see `sandbox`");
  if (options.sandbox && ::geteuid() == 0)
    throw Error("the browser has no sandbox under root; run as another user " + choice);
  try {
    return load_module<ChromiumModule>()->start(program, options.sandbox);
  } catch (const Error& error) {
    if (!options.sandbox || !contains(to_lower(error.what()), "sandbox")) throw;
    throw Error(program.string() + " cannot make its sandbox here; allow user namespaces " +
                choice);
  }
}

}  // namespace

void Drawing::replace(Download& download) && {
  if (auto* fault = std::get_if<Fault>(&page)) {
    download.fault = std::move(*fault);
    download.has_failed_in_browser = true;
    return;
  }
  download.drawn = {std::get<PageBytes>(std::move(page)), download.address};
  if (address) download.address = std::move(*address);
}

void Drawing::replace(Item& saved) && {
  WebPage drawn{.is_rendered = std::holds_alternative<PageBytes>(page)};
  std::visit([&](auto& body) { drawn.body = std::move(body); }, page);
  if (address) drawn.final_url = address->text();
  if (const WebPage* plain = saved.web_page()) drawn.images = plain->images;
  if (const auto* file = saved.path()) drawn.file = *file;
  saved.content = std::make_shared<const WebPage>(std::move(drawn));
}

void Renderer::draw(PlainPage page, std::function<void(Drawing)> on_done) {
  const std::scoped_lock lock(mutex_);
  std::string host(page.address ? page.address->host() : "");
  jobs_.push_back({std::move(page), std::move(host), std::move(on_done)});
  std::set<std::string> hosts = busy_hosts_;
  const auto can_start = [&](const Job& job) {
    return job.host.empty() || hosts.insert(job.host).second;
  };
  const auto startable = static_cast<std::size_t>(std::ranges::count_if(jobs_, can_start));
  if (workers_.size() < std::min({busy_workers_ + startable, most_browsers, thread_count(0),
                                  downloader_->options().connections}))
    workers_.emplace_back([this] { work(); });
  has_job_.notify_all();
}

std::deque<Renderer::Job>::iterator Renderer::next_job() {
  return std::ranges::find_if(jobs_,
                              [&](const Job& job) { return !busy_hosts_.contains(job.host); });
}

void Renderer::work() {
  std::unique_ptr<Browser> browser;
  std::unique_lock lock(mutex_);
  while (has_job_.wait(lock, stop_.get_token(), [&] { return next_job() != jobs_.end(); }) &&
         !stop_.stop_requested()) {
    const auto next = next_job();
    const Job job = std::move(*next);
    jobs_.erase(next);
    if (!job.host.empty()) busy_hosts_.insert(job.host);
    ++busy_workers_;
    lock.unlock();
    Drawing drawing;
    try {
      drawing = draw_in(browser, job.page);
    } catch (...) {
      browser.reset();
      drawing.failure = std::current_exception();
    }
    lock.lock();
    busy_hosts_.erase(job.host);
    --busy_workers_;
    job.on_done(std::move(drawing));
    has_job_.notify_all();
  }
  lock.unlock();
}

Drawing Renderer::draw_in(std::unique_ptr<Browser>& browser, const PlainPage& page) {
  if (browser && !browser->open_tab()) browser.reset();
  if (!browser) browser = start_browser(downloader_->options().rendering);
  PageRequests network(page, *downloader_, scripts_, stop_.get_token());
  auto drawn = browser->draw(network);
  if (auto* fault = std::get_if<Fault>(&drawn)) {
    browser.reset();
    if (fault->reason == reason::timeout) fault->message += with_options("; see `render_timeout`");
    return {std::move(*fault)};
  }
  auto& [html, url] = std::get<Snapshot>(drawn);
  append_gaps(html, network.gaps());
  return {PageBytes{std::move(html), "UTF-8", page.body.is_truncated || network.is_cut_short()},
          page.address ? parse_address(url) : std::nullopt};
}

}  // namespace webkind
