#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "base/channel.h"
#include "fetch/downloader.h"
#include "render/renderer.h"
#include "run/input_order.h"

namespace webkind {

/// A page that has to be downloaded.
struct WantedPage {
  Request request;
  std::shared_ptr<const ImageSource> images;
};

/// A source that also says which of its items' pages have to be downloaded.
class PageItems : public ItemSource {
 public:
  virtual bool next_page(Item& item, std::optional<WantedPage>& wanted) = 0;
  /// Says whether the last call has only passed over a row, and given no item. So a source can skip
  /// rows without waiting for the next one while pages arrive.
  [[nodiscard]] virtual bool has_passed_over() const { return false; }
  /// Gives the item that holds the page which has come with this one.
  [[nodiscard]] virtual Item& saved_page_of(Item& item) const { return item; }
  /// The charset that the user forces on pages, if any.
  [[nodiscard]] virtual std::string_view encoding() const { return {}; }

  /// Serves where nothing can be fetched.
  bool next(Item& item) final {
    std::optional<WantedPage> none;
    while (next_page(item, none)) {
      if (!has_passed_over()) return true;
    }
    return false;
  }
};

/// Downloads the pages of a source, and gives each item as soon as its page is there, so that no
/// host waits for another. It reads far ahead to find other hosts in a sorted list. What waits
/// meanwhile is addresses and finished records, never pages. An InputOrder can put the records back
/// in order. Where the options ask for it, a browser draws a page before it is given, whether it
/// was downloaded or has come with its item.
class FetchStage final : public ItemSource {
 public:
  struct Arrival {
    Item item;
    /// `download` and `wanted` are empty if the source wanted no page.
    std::optional<Download> download;
    WantedPage wanted;
  };

  FetchStage(std::shared_ptr<PageItems> items, std::shared_ptr<Downloader> downloader,
             std::shared_ptr<Backlog> backlog = std::make_shared<Backlog>())
      : items_(std::move(items)),
        downloader_(std::move(downloader)),
        backlog_(std::move(backlog)),
        renderer_(downloader_) {}

  /// Gives nothing at the end. Throws what the downloader has failed with, if it has.
  std::optional<Arrival> next_arrival();
  /// Takes back an item that has arrived, and gives it again with another page.
  void fetch_further(Item item, WantedPage page);
  /// Like `next_arrival`, with the download as the item's content.
  bool next(Item& item) override;
  [[nodiscard]] bool is_ready() const override { return !ready_.empty(); }
  [[nodiscard]] std::optional<double> fraction_read() const override;

  /// Says whether the page that has come with a row of this site is being drawn.
  [[nodiscard]] bool is_drawing(const Site* site) const;

  /// Says that the source has become ready. Any thread may call it.
  void wake() { news_->put(std::nullopt); }
  /// Ends the items early. Any thread may call it.
  void stop() {
    is_stopped_ = true;
    wake();
  }

 private:
  struct Host {
    std::deque<Arrival> waiting;
    std::size_t started = 0;
  };

  /// What has come for the item with this index, or nothing to end a wait.
  using News = Channel<std::optional<std::pair<std::size_t, std::variant<Download, Drawing>>>>;

  /// Does what can be done within `patience`, until an item is ready.
  void advance(std::chrono::milliseconds patience);
  [[nodiscard]] bool may_read(bool may_block) const;
  void read_one();
  void queue(Item item, WantedPage page);
  void start_downloads();
  void take(std::size_t index, Download download);
  void start_drawing(std::size_t index, PlainPage page);
  void take(std::size_t index, Drawing drawing);
  void finish(std::size_t index);
  /// Lets the host's next page be started, if the host has room for it.
  void offer(const std::string& name);
  [[nodiscard]] bool has_room() const;

  std::shared_ptr<PageItems> items_;
  std::shared_ptr<Downloader> downloader_;
  std::shared_ptr<Backlog> backlog_;
  Renderer renderer_;
  /// Saved pages that are being drawn count for the host without a name.
  std::map<std::string, Host> hosts_;
  /// The hosts that have room, by the index of their next item.
  std::map<std::size_t, std::string> offers_;
  std::map<std::size_t, Arrival> started_;
  std::deque<Arrival> ready_;
  std::shared_ptr<News> news_ = std::make_shared<News>();
  std::size_t drawings_ = 0;
  std::size_t items_read_ = 0;
  std::size_t items_given_ = 0;
  std::size_t waiting_bytes_ = 0;
  bool has_ended_ = false;
  std::atomic<bool> is_stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace webkind
