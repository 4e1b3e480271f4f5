#pragma once

#include <exception>
#include <optional>
#include <utility>

#include "base/limits.h"
#include "tasks/batch.h"
#include "webkind/error.h"

namespace webkind {

/// Reads a source in batches, unparsed where it gives them so. The items before a failure still
/// come, and the next call throws.
class BatchReader final : public BatchSource {
 public:
  BatchReader(ItemSource& items, std::size_t size) : items_(&items), size_(size) {}

  std::optional<Batch> next() override {
    if (failure_) std::rethrow_exception(failure_);
    Batch batch;
    if (items_->next_raw(batch, size_) > 0) return batch;
    std::vector<Item>& items = batch.items;
    items.reserve(size_);
    try {
      for (Item item; items_->next(item);) {
        batch.bytes += item.bytes();
        items.push_back(std::move(item));
        if (items.size() == size_ || batch.bytes >= limits::batch_bytes || !items_->is_ready())
          break;
      }
    } catch (const Error&) {
      if (items.empty()) throw;
      failure_ = std::current_exception();
    }
    return items.empty() ? std::nullopt : std::optional(std::move(batch));
  }

 private:
  ItemSource* items_;
  std::size_t size_;
  std::exception_ptr failure_;
};

}  // namespace webkind
