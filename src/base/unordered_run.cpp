#include "base/unordered_run.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <semaphore>

namespace webkind {
namespace {

constexpr std::chrono::milliseconds longest_unsupervised{100};
/// Number of jobs that can block while all cores stay busy.
constexpr std::size_t spare_workers = 8;

class UnorderedRun {
 public:
  /// The run whose job this thread is working on, if any.
  static inline thread_local UnorderedRun* current = nullptr;

  UnorderedRun(std::size_t threads, const std::function<Job()>& next_job,
               const std::function<bool()>& is_full, const Supervision& supervision)
      : threads_(threads),
        next_job_(&next_job),
        is_full_(&is_full),
        supervision_(&supervision),
        cores_(static_cast<std::ptrdiff_t>(threads)) {}

  UnorderedRun(const UnorderedRun&) = delete;
  UnorderedRun& operator=(const UnorderedRun&) = delete;
  ~UnorderedRun() {
    {
      const std::scoped_lock lock(mutex_);
      is_over_ = true;
    }
    has_room_.notify_all();
    if (supervision_->release) supervision_->release();
    workers_.clear();
  }

  void deliver_all() {
    {
      const std::scoped_lock lock(mutex_);
      add_workers(threads_);
    }
    while (!supervision_->goes_on || supervision_->goes_on()) {
      std::unique_lock lock(mutex_);
      const auto has_ended = [&] { return is_exhausted_ && under_way_ == 0; };
      has_news_.wait_for(lock, longest_unsupervised, [&] { return !done_.empty() || has_ended(); });
      if (has_ended() && failure_) std::rethrow_exception(failure_);
      if (has_ended()) return;
      if (done_.empty()) continue;
      const Delivery delivery = std::move(done_.front());
      done_.pop_front();
      lock.unlock();
      if (delivery) delivery();
      lock.lock();
      --under_way_;
      has_room_.notify_one();
    }
  }

  void lend_core() {
    const std::scoped_lock lock(mutex_);
    if (!is_over_ && waiting_ == spares_ && spares_ < spare_workers) {
      add_workers(1);
      ++spares_;
    }
    ++waiting_;
    cores_.release();
  }

  void take_core_back() {
    cores_.acquire();
    const std::scoped_lock lock(mutex_);
    --waiting_;
  }

 private:
  void add_workers(std::size_t count) {
    workers_.emplace_back(count, [this] {
      while (const Job job = take()) work_on(job);
    });
  }

  [[nodiscard]] bool may_take() const {
    return under_way_ == 0 ||
           (under_way_ < (4 * threads_) + spares_ && !(*is_full_ && (*is_full_)()));
  }

  Job take() {
    const std::scoped_lock making(making_);
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return is_over_ || is_exhausted_ || may_take(); });
    if (is_over_ || is_exhausted_) return {};
    lock.unlock();
    Job job;
    std::exception_ptr failure;
    try {
      job = (*next_job_)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (job) {
      ++under_way_;
    } else {
      is_exhausted_ = true;
      failure_ = failure;
      has_news_.notify_one();
    }
    return job;
  }

  void work_on(const Job& job) {
    cores_.acquire();
    current = this;
    Delivery delivery;
    try {
      delivery = job();
    } catch (...) {
      delivery = [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
    current = nullptr;
    cores_.release();
    const std::scoped_lock lock(mutex_);
    done_.push_back(std::move(delivery));
    has_news_.notify_one();
  }

  std::size_t threads_;
  const std::function<Job()>* next_job_;
  const std::function<bool()>* is_full_;
  const Supervision* supervision_;
  std::counting_semaphore<> cores_;
  std::mutex making_;

  /// Guards all that follows.
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_news_;
  std::deque<Delivery> done_;
  /// Jobs that have been made and not yet delivered.
  std::size_t under_way_ = 0;
  std::size_t waiting_ = 0;
  std::size_t spares_ = 0;
  bool is_exhausted_ = false;
  bool is_over_ = false;
  std::exception_ptr failure_;
  std::list<BorrowedThreads> workers_;
};

}  // namespace

void run_unordered(std::size_t threads, const std::function<Job()>& next_job,
                   const std::function<bool()>& is_full, const Supervision& supervision) {
  UnorderedRun(thread_count(threads), next_job, is_full, supervision).deliver_all();
}

BlockingWait::BlockingWait() {
  if (UnorderedRun::current != nullptr) UnorderedRun::current->lend_core();
}

BlockingWait::~BlockingWait() {
  if (UnorderedRun::current != nullptr) UnorderedRun::current->take_core_back();
}

}  // namespace webkind
