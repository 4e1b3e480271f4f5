#pragma once

#include <deque>
#include <map>

#include "base/channel.h"
#include "run/input_order.h"
#include "run/page_supply.h"

namespace webkind {

/// A source that also says which of its items' pages have to be downloaded.
class PageItems : public ItemSource {
 public:
  virtual bool next_page(Item& item, std::optional<WantedPage>& wanted) = 0;

  /// Serves where nothing can be fetched.
  bool next(Item& item) final {
    std::optional<WantedPage> none;
    return next_page(item, none);
  }
};

/// Downloads the pages of a list, and gives each item as soon as its page is there, so that no host
/// waits for another. It reads far ahead to find other hosts in a sorted list. What waits meanwhile
/// is addresses and finished records, never pages. An InputOrder puts the records back in order.
class ArrivingPages final : public ItemSource {
 public:
  ArrivingPages(std::unique_ptr<PageItems> items, std::shared_ptr<const PageSupply> supply,
                std::shared_ptr<Backlog> backlog)
      : items_(std::move(items)), supply_(std::move(supply)), backlog_(std::move(backlog)) {}

  bool next(Item& item) override;
  [[nodiscard]] bool is_ready() const override { return !ready_.empty(); }

  [[nodiscard]] std::optional<double> fraction_read() const override;

 private:
  struct Job {
    Item item;
    WantedPage page;
  };

  struct Host {
    std::deque<Job> waiting;
    std::size_t started = 0;
  };

  /// Does what can be done within `patience`, until an item is ready.
  void advance(std::chrono::milliseconds patience);
  void read_one();
  void start_downloads();
  void take(std::size_t place, const Download& download);
  /// Lets the host's next page be started, if the host has room for it.
  void offer(const std::string& name);
  [[nodiscard]] bool has_room() const;

  std::unique_ptr<PageItems> items_;
  std::shared_ptr<const PageSupply> supply_;
  std::shared_ptr<Backlog> backlog_;
  std::map<std::string, Host> hosts_;
  /// The hosts that have room, by the place of their next item.
  std::map<std::size_t, std::string> offers_;
  std::map<std::size_t, Job> started_;
  std::deque<Item> ready_;
  std::shared_ptr<Channel<std::pair<std::size_t, Download>>> arrivals_ =
      std::make_shared<Channel<std::pair<std::size_t, Download>>>();
  std::size_t items_read_ = 0;
  std::size_t items_given_ = 0;
  std::size_t waiting_bytes_ = 0;
  bool has_ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace webkind
