#include "base/ordered_run.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace webkind {
namespace {

thread_local Chores* chores_of_thread = nullptr;

class OrderedRun final : public Chores {
 public:
  OrderedRun(std::size_t threads, std::span<const Lane> lanes, const std::function<bool()>& is_full)
      : threads_(threads), is_full_(&is_full), lanes_(lanes.size()), open_lanes_(lanes.size()) {
    for (std::size_t i = 0; i < lanes.size(); ++i) lanes_[i].next_job = &lanes[i];
  }

  void post(std::function<void()> chore) override {
    const std::scoped_lock lock(mutex_);
    chores_.push_back(std::move(chore));
    has_work_.notify_one();
  }

  [[nodiscard]] std::size_t threads() const override {
    return std::max<std::size_t>(threads_ / lanes_.size(), 1);
  }

  void work() {
    Chores* const outer = std::exchange(chores_of_thread, this);
    for (Lock lock(mutex_); !failure_ && (open_lanes_ > 0 || !chores_.empty());) {
      if (!chores_.empty()) {
        do_chore(lock);
      } else if (LaneState* lane = free_lane()) {
        do_job(*lane, lock);
      } else {
        has_work_.wait(lock);
      }
    }
    has_work_.notify_all();
    chores_of_thread = outer;
  }

  void throw_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct LaneState {
    const Lane* next_job = nullptr;
    std::size_t started = 0;
    std::size_t delivered = 0;
    bool is_making = false;
    bool is_delivering = false;
    bool is_exhausted = false;
    std::map<std::size_t, Delivery> waiting;
  };

  // An exception waits its turn like a result, so that nothing before it is lost.
  static Delivery failed_delivery() {
    return [failure = std::current_exception()] { std::rethrow_exception(failure); };
  }

  static Delivery attempt(const Job& job) {
    try {
      return job ? job() : Delivery();
    } catch (...) {
      return failed_delivery();
    }
  }

  /// Gives the lane with the fewest jobs in flight among those that can make one, if there is room.
  LaneState* free_lane() {
    if (in_flight_ > 0 && (in_flight_ >= 4 * threads_ || (*is_full_ && (*is_full_)())))
      return nullptr;
    LaneState* best = nullptr;
    for (LaneState& lane : lanes_) {
      if (lane.is_making || lane.is_exhausted) continue;
      if (best == nullptr || lane.started - lane.delivered < best->started - best->delivered)
        best = &lane;
    }
    return best;
  }

  /// Each thread that leaves work behind wakes one other, which does the same.
  void unlock(Lock& lock) {
    if (!chores_.empty() || free_lane() != nullptr) has_work_.notify_one();
    lock.unlock();
  }

  void do_chore(Lock& lock) {
    std::function<void()> chore = std::move(chores_.front());
    chores_.pop_front();
    unlock(lock);
    std::exchange(chore, {})();
    lock.lock();
  }

  Job make_job(LaneState& lane, Lock& lock) {
    lane.is_making = true;
    unlock(lock);
    Job job;
    bool is_last = true;
    try {
      job = (*lane.next_job)();
      is_last = !job;
    } catch (...) {
      job = [delivery = failed_delivery()] { return delivery; };
    }
    lock.lock();
    lane.is_making = false;
    lane.is_exhausted = is_last;
    if (is_last) --open_lanes_;
    return job;
  }

  void do_job(LaneState& lane, Lock& lock) {
    const std::size_t number = lane.started++;
    ++in_flight_;
    Job job = make_job(lane, lock);
    unlock(lock);
    Delivery delivery = attempt(std::exchange(job, {}));
    lock.lock();
    lane.waiting.emplace(number, std::move(delivery));
    if (std::exchange(lane.is_delivering, true)) return;
    while (!failure_ && lane.waiting.contains(lane.delivered)) deliver_next(lane, lock);
    lane.is_delivering = false;
  }

  void deliver_next(LaneState& lane, Lock& lock) {
    Delivery due = std::move(lane.waiting.extract(lane.delivered).mapped());
    unlock(lock);
    std::exception_ptr failure;
    try {
      if (due) std::exchange(due, {})();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!failure_) failure_ = failure;
    ++lane.delivered;
    --in_flight_;
  }

  std::size_t threads_;
  const std::function<bool()>* is_full_;

  /// It guards all that follows, and is never held during a job, a delivery or a chore.
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::vector<LaneState> lanes_;
  std::size_t open_lanes_;
  std::size_t in_flight_ = 0;
  std::deque<std::function<void()>> chores_;
  std::exception_ptr failure_;
};

}  // namespace

Chores* Chores::of_run() { return chores_of_thread; }

void run_lanes(std::size_t threads, std::span<const Lane> lanes,
               const std::function<bool()>& is_full) {
  threads = thread_count(threads);
  OrderedRun run(threads, lanes, is_full);
  {
    const BorrowedThreads helpers(threads - 1, [&run] { run.work(); });
    run.work();
  }
  run.throw_any_failure();
}

}  // namespace webkind
