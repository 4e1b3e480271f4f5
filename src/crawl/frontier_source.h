#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/channel.h"
#include "crawl/frontier.h"
#include "crawl/scope.h"
#include "run/fetch_stage.h"

namespace webkind {

/// Gives the urls of a frontier to the fetch stage, within a crawl's limits. The frontier is only
/// used by the thread that delivers, which hands urls over with `refill`.
class FrontierSource final : public PageItems {
 public:
  /// The references must outlive it. `kept` gives the images that need no download.
  FrontierSource(const std::vector<Request>& seeds, const CrawlOptions& options, const Scope& scope,
                 Frontier& frontier, std::shared_ptr<Downloader> downloader,
                 std::shared_ptr<const ImageSource> kept, std::string_view encoding);

  /// Hands over all that may be fetched by now, and says whether there was any. Where nothing is
  /// left or under way, it ends the items.
  bool refill();
  /// Ends the items. Any thread may call it.
  void close() { queue_.close(); }

  bool next_page(Item& item, std::optional<WantedPage>& wanted) override;
  [[nodiscard]] bool is_ready() const override { return queued_ > 0; }
  [[nodiscard]] std::string_view encoding() const override { return encoding_; }
  /// Removes and returns the url for which `next_page` has made this item.
  FrontierUrl take_url_of(const Item& item) { return std::move(given_.extract(item.url).mapped()); }

 private:
  [[nodiscard]] Request request_for(const FrontierUrl& url) const;

  const CrawlOptions* options_;
  const Scope* scope_;
  Frontier* frontier_;
  std::string encoding_;
  /// The seeds as they were given, by their text in the frontier.
  std::map<std::string, Request> seeds_;
  std::shared_ptr<const Hosts> named_;
  std::shared_ptr<const ImageSource> images_;
  Channel<FrontierUrl> queue_;
  std::atomic<std::size_t> queued_ = 0;
  std::map<std::string, FrontierUrl> given_;
};

}  // namespace webkind
