#pragma once

#include <memory>

#include "store/store.h"

namespace webkind {

/// Keeps the pages and images that a run has downloaded, with the pages' records.
class StoreSink final : public Sink {
 public:
  explicit StoreSink(std::shared_ptr<Store> store) : store_(std::move(store)) {}

  /// A batch is one transaction, so that a killed run loses no page that it has printed. Where the
  /// store is in a transaction already, the batch joins that.
  Delivery prepare(const Batch& batch) override;

 private:
  std::shared_ptr<Store> store_;
};

}  // namespace webkind
