#pragma once

#include <utility>
#include <vector>

#include "tasks/batch.h"

namespace webkind {

/// Hands each batch to several sinks, in their order.
class Sinks final : public Sink {
 public:
  /// The sinks must outlive this object. Null ones are skipped.
  explicit Sinks(std::vector<Sink*> sinks) : sinks_(std::move(sinks)) {
    std::erase(sinks_, nullptr);
  }

  void start(const std::vector<Column>& columns) override {
    for (Sink* sink : sinks_) sink->start(columns);
  }

  Delivery prepare(const Batch& batch) override {
    std::vector<Delivery> deliveries;
    for (Sink* sink : sinks_) {
      if (Delivery delivery = sink->prepare(batch)) deliveries.push_back(std::move(delivery));
    }
    return [deliveries = std::move(deliveries)] {
      for (const Delivery& delivery : deliveries) delivery();
    };
  }

 private:
  std::vector<Sink*> sinks_;
};

}  // namespace webkind
