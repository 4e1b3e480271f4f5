#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/channel.h"
#include "render/browser.h"
#include "render/plain_page.h"
#include "render/script_cache.h"

namespace webkind {

/// Decides what a page may ask for while it is drawn, and gets that from the downloader. Whatever
/// no rule here allows is refused.
class PageRequests final : public PageNetwork {
 public:
  /// The page's time starts here. The references must outlive it.
  PageRequests(const PlainPage& page, Downloader& downloader, ScriptCache& scripts,
               std::stop_token stop);
  /// Withdraws the requests that still wait for their turn.
  ~PageRequests() override { withdrawal_.request_stop(); }

  [[nodiscard]] std::string start_url() const override;
  void send(BrowserRequest request) override;
  /// Throws what the downloader has failed with, if it has.
  std::vector<BrowserReply> take_replies() override;
  bool was_busy() override;
  [[nodiscard]] Clock::time_point deadline() const override { return deadline_; }
  [[nodiscard]] bool is_withdrawn() const override { return stop_.stop_requested(); }

  /// Says whether a limit has kept anything from the page, or a download has yet to arrive.
  [[nodiscard]] bool is_cut_short() const {
    return has_met_limit_ || !under_way_.empty() || Clock::now() >= deadline_;
  }
  /// Gives the codes of what else the page has asked for in vain.
  [[nodiscard]] std::vector<std::string_view> gaps() const { return {gaps_.begin(), gaps_.end()}; }

 private:
  struct Sent {
    ResourceType type = ResourceType::other;
    std::string cache_key;
    Clock::time_point time;
  };

  [[nodiscard]] bool may_load(const BrowserRequest& request, const Url& address);
  void note_outcome(const Download& download);
  void download(const BrowserRequest& request, Url address);
  [[nodiscard]] std::shared_ptr<const Resource> resource_of(const Sent& sent,
                                                            const Download& download);
  /// Gives null once the page has had all its bytes.
  std::shared_ptr<const Resource> counted(std::shared_ptr<const Resource> resource);

  const PlainPage* page_;
  Downloader* downloader_;
  ScriptCache* scripts_;
  std::stop_token stop_;
  std::stop_source withdrawal_;
  std::shared_ptr<const Hosts> named_;

  std::vector<BrowserReply> replies_;
  std::map<std::string, Sent> under_way_;
  std::shared_ptr<Channel<std::pair<std::string, Download>>> downloads_;
  std::map<std::string, std::size_t> data_requests_by_path_;
  std::size_t navigations_ = 0;
  std::size_t requests_ = 0;
  std::size_t bytes_ = 0;
  std::set<std::string_view> gaps_;
  bool has_dropped_cookie_ = false;
  bool has_met_limit_ = false;
  bool has_had_arrival_ = false;

  Clock::time_point last_arrival_ = Clock::now();
  Clock::time_point deadline_;
  Clock::time_point latest_deadline_;
};

}  // namespace webkind
