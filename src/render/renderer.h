#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <thread>
#include <vector>

#include "render/browser.h"
#include "render/plain_page.h"
#include "render/script_cache.h"

namespace webkind {

/// What has come of drawing one page.
struct Drawing {
  OrFault<PageBytes> page;
  /// Where scripts have led. A saved page without an address has none.
  std::optional<Url> address;
  /// Set if no page can be drawn, as where there is no browser; no other field is set then.
  std::exception_ptr failure;

  /// Each puts the drawn page in place of the plain one.
  void replace(Download& download) &&;
  void replace(Item& saved) &&;
};

/// Draws pages in a few browsers, which it starts when they are first needed. A browser has one
/// page at a time, so that a page which breaks it harms no other.
class Renderer {
 public:
  /// It goes by the downloader's options.
  explicit Renderer(std::shared_ptr<Downloader> downloader) : downloader_(std::move(downloader)) {}
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  /// Drops what is under way, and waits until the browsers are gone.
  ~Renderer() { stop_.request_stop(); }

  /// `on_done` is called on another thread, and must be quick.
  void draw(PlainPage page, std::function<void(Drawing)> on_done);

 private:
  struct Job {
    PlainPage page;
    /// Empty for a page without an address.
    std::string host;
    std::function<void(Drawing)> on_done;
  };

  void work();
  [[nodiscard]] std::deque<Job>::iterator next_job();
  [[nodiscard]] Drawing draw_in(std::unique_ptr<Browser>& browser, const PlainPage& page);

  std::shared_ptr<Downloader> downloader_;
  ScriptCache scripts_;
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable_any has_job_;
  std::deque<Job> jobs_;
  /// The hosts of the pages that are being drawn. A host's pages take turns, because their
  /// requests would anyway, and because the first leaves its scripts for the rest.
  std::set<std::string> busy_hosts_;
  std::size_t busy_workers_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace webkind
