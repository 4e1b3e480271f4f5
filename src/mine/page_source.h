#pragma once

#include <deque>
#include <memory>

#include "io/item_stream.h"
#include "mine/page_supply.h"

namespace webkind {

/// The items of `page` and `forms`: those of an ItemStream, with archives and stores opened and
/// addresses fetched. It reads ahead only while downloads are under way.
class PageSource final : public ItemSource {
 public:
  PageSource(Kind kind, const InputOptions& input, ImageUse images);

  bool next(Item& item) override;
  [[nodiscard]] bool is_ready() const override {
    return !ahead_.empty() || opened_ || given_.is_ready();
  }

 private:
  bool next_given(Item& item);
  /// False where the item is a page of its own.
  bool open(Item& item);

  ItemStream given_;
  bool fetches_rows_;
  bool are_archives_;
  ImageUse images_;
  std::size_t window_;
  PageSupply supply_;
  std::unique_ptr<ItemSource> opened_;
  std::deque<Item> ahead_;
  std::exception_ptr failure_;
};

}  // namespace webkind
