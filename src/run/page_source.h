#pragma once

#include "run/fetch_stage.h"
#include "run/given_items.h"
#include "run/page_supply.h"
#include "tasks/task.h"

namespace webkind {

/// Gives the items of `page` and `forms`: the given ones, with archives and stores opened, and with
/// the pages that the store has.
class PageSource final : public PageItems {
 public:
  PageSource(const Task& task, const InputOptions& input);

  [[nodiscard]] const std::shared_ptr<const PageSupply>& supply() const { return supply_; }

  bool next_page(Item& item, std::optional<WantedPage>& wanted) override;
  [[nodiscard]] bool is_ready() const override { return opened_ || given_.is_ready(); }
  [[nodiscard]] std::string_view encoding() const override { return encoding_; }

  [[nodiscard]] std::optional<double> fraction_read() const override {
    return given_.fraction_read_with(opened_ ? opened_->fraction_read() : 1);
  }

 private:
  /// Opens an archive or a store. Returns false where the item is a page of its own.
  bool open(Item& item);

  GivenItems given_;
  std::string encoding_;
  bool fetches_rows_;
  bool are_archives_;
  ImageUse images_;
  std::size_t threads_;
  std::shared_ptr<const PageSupply> supply_;
  std::unique_ptr<ItemSource> opened_;
};

}  // namespace webkind
