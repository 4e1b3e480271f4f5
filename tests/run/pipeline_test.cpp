#include "run/pipeline.h"

#include <atomic>
#include <thread>

#include "base/limits.h"
#include "support/support.h"

namespace webkind {
namespace {

/// Gives rows with a large kept column, and notes how far reading gets ahead of delivery.
class LargeRows final : public ItemSource, public Sink {
 public:
  bool next(Item& item) override {
    item = {.url = "a.example", .columns = {{"note", std::string(8 * limits::mebibyte, 'x')}}};
    most_ahead = std::max(most_ahead, given - delivered);
    return ++given <= 20;
  }

  Delivery prepare(const Batch& batch) override {
    // The other threads read on meanwhile, as far as they may.
    if (!has_paused_.exchange(true)) std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return [this, count = batch.records.size()] { delivered += count; };
  }

  std::size_t given = 0;
  std::atomic<std::size_t> delivered = 0;
  std::size_t most_ahead = 0;

 private:
  std::atomic<bool> has_paused_ = false;
};

TEST(Pipeline, BatchesAndReadsAheadByBytes) {
  ClassifierOptions options;
  options.threads = 8;
  LargeRows rows;
  EXPECT_EQ(Pipeline(Kind::url, {}, options).run(rows, nullptr, rows).items, 20);
  EXPECT_LT(rows.most_ahead, 4);
}

}  // namespace
}  // namespace webkind
