#include "run/pipeline.h"

#include <atomic>
#include <thread>

#include "base/limits.h"
#include "support/support.h"

namespace webkind {
namespace {

class SlowSink final : public Sink {
 public:
  Delivery prepare(const Batch& batch) override {
    // The other threads read on meanwhile, as far as they may.
    if (!has_paused_.exchange(true)) std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return [this, count = batch.records.size()] { delivered += count; };
  }

  std::atomic<std::size_t> delivered = 0;

 private:
  std::atomic<bool> has_paused_ = false;
};

/// Gives rows with a large kept column, and notes how far reading gets ahead of delivery.
class LargeRows final : public ItemSource {
 public:
  bool next(Item& item) override {
    item = {.url = "a.example", .columns = {{"note", std::string(8 * limits::mebibyte, 'x')}}};
    most_ahead = std::max(most_ahead, given - sink.delivered);
    return ++given <= 20;
  }

  SlowSink sink;
  std::size_t given = 0;
  std::size_t most_ahead = 0;
};

TEST(Pipeline, BatchesAndReadsAheadByBytes) {
  ClassifierOptions options;
  options.threads = 8;
  LargeRows rows;
  EXPECT_EQ(Pipeline(Kind::url, {}, options).run(rows, nullptr, rows.sink).items, 20);
  EXPECT_LT(rows.most_ahead, 4);
}

}  // namespace
}  // namespace webkind
