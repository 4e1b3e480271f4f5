#include "run/pipeline.h"

#include <algorithm>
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

TEST(Pipeline, ALineGetsTheSameRecordHoweverFarDownItStands) {
  // Only the first batch is parsed by the thread that reads.
  constexpr std::size_t repeats = 150;
  const std::string lines = "  espn.com/nba \n\nrye bread\r\nhttp://\nuser:secret@a.example/\n";
  Scratch scratch;
  scratch.write("few.txt", lines);
  std::string many;
  for (std::size_t i = 0; i < repeats; ++i) many += lines;
  scratch.write("many.txt", many + "caf\xE9.example\n");
  for (const std::string command : {"url", "url --keep url", "text"}) {
    const std::string few = scratch.run("webkind " + command + " --input few.txt").out;
    ASSERT_EQ(std::ranges::count(few, '\n'), 4);
    std::string expected;
    for (std::size_t i = 0; i < repeats; ++i) expected += few;
    const std::string all = scratch.run("webkind " + command + " --threads 3 --input many.txt").out;
    ASSERT_TRUE(all.starts_with(expected)) << command;
    EXPECT_THAT(all.substr(expected.size()), HasSubstr("many.txt: line 751: not UTF-8"));
  }
}

}  // namespace
}  // namespace webkind
