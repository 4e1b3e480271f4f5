#include <array>
#include <atomic>
#include <latch>
#include <numeric>

#include "base/files.h"
#include "base/ordered_run.h"
#include "base/utf8.h"
#include "support/support.h"
#include "webkind/error.h"

namespace webkind {
namespace {

TEST(Threads, DeliverInOrderUpToTheFirstFailure) {
  std::vector<int> delivered;
  int made = 0;
  const auto next_job = [&]() -> Job {
    return [&delivered, number = made++]() -> Delivery {
      if (number == 500) throw Error("job 500");
      return [&delivered, number] { delivered.push_back(number); };
    };
  };
  EXPECT_EQ(error_of([&] { run_in_order(8, next_job); }), "job 500");
  std::vector<int> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(delivered, expected);
}

TEST(Threads, EachLaneKeepsItsOrderAndWaitsForNoOther) {
  // Neither could pass its first making, or its first delivery, if the two took turns.
  std::latch both_make(2);
  std::latch both_deliver(2);
  std::array<std::vector<int>, 2> delivered;
  std::vector<Lane> lanes;
  lanes.reserve(delivered.size());
  for (std::vector<int>& own : delivered) {
    lanes.emplace_back([&, made = 0]() mutable -> Job {
      if (made == 0) both_make.arrive_and_wait();
      if (made == 300) return {};
      return [&, number = made++]() -> Delivery {
        return [&, number] {
          if (number == 0) both_deliver.arrive_and_wait();
          own.push_back(number);
        };
      };
    });
  }
  run_lanes(4, lanes);
  std::vector<int> expected(300);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_THAT(delivered, ElementsAre(expected, expected));
}

TEST(Threads, AnotherThreadDoesAChoreWhileJobsAreMade) {
  std::latch is_done(1);
  run_in_order(2, [&] {
    Chores::of_run()->post([&] { is_done.count_down(); });
    is_done.wait();
    return Job();
  });
  EXPECT_EQ(Chores::of_run(), nullptr);
}

TEST(Threads, SlicesCoverEveryIndexOnce) {
  std::vector<std::atomic<int>> visits(1001);
  for_each_slice(visits.size(), 7, 4, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++visits[i];
  });
  for (const auto& count : visits) ASSERT_EQ(count, 1);
}

TEST(Utf8, CutsBetweenCharactersAndReplacesBadBytes) {
  EXPECT_EQ(first_characters("añ日x", 3), "añ日");
  EXPECT_EQ(to_utf8("a\xFFz"), "a\uFFFDz");
  EXPECT_FALSE(is_utf8("\xED\xA0\x80"));
}

}  // namespace
}  // namespace webkind
