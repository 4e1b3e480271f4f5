#include "base/threads.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>

namespace webkind {
namespace {

class OrderedRun {
 public:
  OrderedRun(std::size_t threads, const std::function<Job()>& next_job,
             const std::function<bool()>& is_full)
      : next_job_(&next_job), is_full_(&is_full), max_in_flight_(4 * threads) {}

  void work() {
    std::size_t number = 0;
    while (const Job job = take(number)) finish(number, attempt(job));
  }

  void throw_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // An exception waits its turn like a result, so that nothing before it is lost.
  static Delivery failed_delivery() {
    return [failure = std::current_exception()] { std::rethrow_exception(failure); };
  }

  static Delivery attempt(const Job& job) {
    try {
      return job();
    } catch (...) {
      return failed_delivery();
    }
  }

  [[nodiscard]] bool has_room() const {
    return made_ == delivered_ ||
           (made_ - delivered_ < max_in_flight_ && !(*is_full_ && (*is_full_)()));
  }

  Job take(std::size_t& number) {
    const std::scoped_lock making(making_);
    {
      std::unique_lock delivering(delivering_);
      has_capacity_.wait(delivering, [&] { return failure_ || has_room(); });
      if (failure_ || is_exhausted_) return {};
    }
    number = made_++;
    try {
      Job job = (*next_job_)();
      is_exhausted_ = !job;
      if (is_exhausted_) --made_;
      return job;
    } catch (...) {
      is_exhausted_ = true;
      return [delivery = failed_delivery()] { return delivery; };
    }
  }

  void finish(std::size_t number, Delivery delivery) {
    const std::scoped_lock delivering(delivering_);
    waiting_.emplace(number, std::move(delivery));
    while (!failure_ && waiting_.contains(delivered_)) {
      try {
        if (const Delivery due = std::move(waiting_.extract(delivered_++).mapped())) due();
      } catch (...) {
        failure_ = std::current_exception();
      }
    }
    has_capacity_.notify_all();
  }

  const std::function<Job()>* next_job_;
  const std::function<bool()>* is_full_;
  std::size_t max_in_flight_;

  std::mutex making_;
  std::size_t made_ = 0;
  bool is_exhausted_ = false;

  std::mutex delivering_;
  std::condition_variable has_capacity_;
  std::map<std::size_t, Delivery> waiting_;
  std::size_t delivered_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void for_each_slice(std::size_t count, std::size_t grain, std::size_t threads,
                    const std::function<void(std::size_t, std::size_t)>& work) {
  if (count <= grain) {
    work(0, count);
    return;
  }
  std::size_t next = 0;
  run_in_order(std::min(thread_count(threads), (count + grain - 1) / grain), [&]() -> Job {
    if (next == count) return {};
    const std::size_t begin = next;
    next = std::min(count, begin + grain);
    return [&work, begin, end = next] {
      work(begin, end);
      return Delivery();
    };
  });
}

void run_in_order(std::size_t threads, const std::function<Job()>& next_job,
                  const std::function<bool()>& is_full) {
  threads = thread_count(threads);
  OrderedRun run(threads, next_job, is_full);
  {
    const BorrowedThreads helpers(threads - 1, [&run] { run.work(); });
    run.work();
  }
  run.throw_any_failure();
}

}  // namespace webkind
