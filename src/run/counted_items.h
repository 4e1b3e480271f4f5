#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "tasks/item.h"
#include "webkind/options.h"

namespace webkind {

/// Passes on the items of a source, and reports their progress up to ten times a second.
class CountedItems final : public ItemSource {
 public:
  CountedItems(std::unique_ptr<ItemSource> items, std::function<void(const RunProgress&)> report)
      : items_(std::move(items)), report_(std::move(report)) {}

  bool next(Item& item) override {
    if (!items_->next(item)) return false;
    count(1);
    return true;
  }

  std::size_t next_raw(Batch& batch, std::size_t most_items) override {
    const std::size_t given = items_->next_raw(batch, most_items);
    if (given > 0) count(given);
    return given;
  }

  [[nodiscard]] bool is_ready() const override { return items_->is_ready(); }

 private:
  void count(std::size_t items) {
    progress_.items += items;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    if (spent.count() < progress_.seconds + 0.1) return;
    progress_.seconds = spent.count();
    progress_.fraction = items_->fraction_read();
    report_(progress_);
  }

  std::unique_ptr<ItemSource> items_;
  std::function<void(const RunProgress&)> report_;
  RunProgress progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline std::unique_ptr<ItemSource> with_progress(std::unique_ptr<ItemSource> items,
                                                 const OutputOptions& output) {
  if (!output.on_progress) return items;
  return std::make_unique<CountedItems>(std::move(items), output.on_progress);
}

}  // namespace webkind
