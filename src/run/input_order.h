#pragma once

#include <atomic>
#include <map>

#include "tasks/batch.h"

namespace webkind {

/// The records that wait for those of earlier items. The source reads how many there are.
struct Backlog {
  /// The source sets these before it gives any item.
  std::vector<Column> first_columns;
  std::atomic<std::size_t> next_index = 0;
  /// Estimated memory of the waiting records.
  std::atomic<std::size_t> bytes = 0;
};

/// Hands records to another sink in the order of their items' indices, however they come.
class InputOrder final : public Sink {
 public:
  /// Both must outlive it.
  InputOrder(Sink& sink, Backlog& backlog) : sink_(&sink), backlog_(&backlog) {}

  void start(const std::vector<Column>& /*columns*/) override {
    sink_->start(backlog_->first_columns);
  }
  Delivery prepare(const Batch& batch) override;

 private:
  struct Waiting {
    Delivery delivery;
    std::size_t bytes = 0;
  };

  Sink* sink_;
  Backlog* backlog_;
  std::map<std::size_t, Waiting> waiting_;
};

/// Gives an estimate of the memory that some cells take.
std::size_t bytes_of(const std::vector<Column>& columns);

}  // namespace webkind
