#include "base/unordered_run.h"

#include <atomic>
#include <latch>
#include <thread>

#include "support/support.h"
#include "webkind/error.h"

namespace webkind {
namespace {

TEST(UnorderedRun, AJobThatWaitsLendsItsCoreAndHoldsUpNoDelivery) {
  constexpr int jobs = 50;
  std::latch others_delivered(jobs - 1);
  std::atomic<int> working = 0;
  std::vector<int> delivered;
  const auto caller = std::this_thread::get_id();
  int made = 0;
  const auto next_job = [&]() -> Job {
    if (made == jobs) return {};
    return [&, number = made++]() -> Delivery {
      if (number == 0) {
        const BlockingWait waiting;
        others_delivered.wait();
      }
      EXPECT_EQ(++working, 1);
      std::this_thread::yield();
      --working;
      return [&, number] {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        delivered.push_back(number);
        if (number > 0) others_delivered.count_down();
      };
    };
  };
  run_unordered(1, next_job, {}, {});
  ASSERT_EQ(delivered.size(), jobs);
  EXPECT_EQ(delivered.back(), 0);
}

TEST(UnorderedRun, DeliversAllBeforeItThrowsTheSourcesFailure) {
  int made = 0;
  int delivered = 0;
  const auto next_job = [&]() -> Job {
    if (made++ == 20) throw Error("broken");
    return [&]() -> Delivery { return [&] { ++delivered; }; };
  };
  EXPECT_EQ(error_of([&] { run_unordered(3, next_job, {}, {}); }), "broken");
  EXPECT_EQ(delivered, 20);
}

TEST(UnorderedRun, ReleasesASourceThatWaitsWhenItIsStoppedOrFails) {
  for (const bool fails : {false, true}) {
    std::latch released(1);
    int made = 0;
    bool is_delivered = false;
    const auto next_job = [&]() -> Job {
      if (made++ > 0) released.wait();
      return [&]() -> Delivery {
        if (fails) throw Error("broken");
        return [&] { is_delivered = true; };
      };
    };
    const Supervision supervision{.goes_on = [&] { return !is_delivered; },
                                  .release = [&] { released.count_down(); }};
    EXPECT_EQ(error_of([&] { run_unordered(2, next_job, {}, supervision); }),
              fails ? "broken" : "");
    EXPECT_EQ(is_delivered, !fails);
  }
}

}  // namespace
}  // namespace webkind
