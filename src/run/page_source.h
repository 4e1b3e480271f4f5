#pragma once

#include <deque>
#include <memory>

#include "run/given_items.h"
#include "run/page_supply.h"

namespace webkind {

/// Gives the items of `page` and `forms`: the given ones, with archives and stores opened and
/// addresses fetched. It reads ahead only while downloads are under way.
class PageSource final : public ItemSource {
 public:
  PageSource(const ItemKind& kind, const InputOptions& input, ImageUse images);

  [[nodiscard]] const PageSupply& supply() const { return supply_; }

  bool next(Item& item) override;
  [[nodiscard]] bool is_ready() const override {
    return ahead_.empty() ? opened_ || given_.is_ready() : ahead_.front().arrives_within({});
  }

 private:
  struct Awaited {
    Item item;
    std::optional<PendingPage> page;

    [[nodiscard]] bool arrives_within(std::chrono::milliseconds time) const {
      return !page || page->download.wait_for(time) == std::future_status::ready;
    }
  };

  /// Takes given items until `count` are ahead, or the next would have to be waited for.
  void read_ahead(std::size_t count);
  /// Says how many items may be ahead while a slow host holds up the first.
  [[nodiscard]] std::size_t widened_window() const;
  bool next_given(Awaited& next);
  /// Opens an archive or a store. Returns false where the item is a page of its own.
  bool open(Item& item);

  GivenItems given_;
  bool fetches_rows_;
  bool are_archives_;
  ImageUse images_;
  std::size_t window_;
  PageSupply supply_;
  std::unique_ptr<ItemSource> opened_;
  std::deque<Awaited> ahead_;
  std::exception_ptr failure_;
};

}  // namespace webkind
