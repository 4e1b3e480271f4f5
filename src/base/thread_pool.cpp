#include "base/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/limits.h"

namespace webkind {

struct BorrowedThreads::Loan {
  std::function<void()> work;
  std::size_t running = 0;
};

namespace {

using Loan = BorrowedThreads::Loan;

class ThreadPool {
 public:
  /// The pool is never destroyed, since its threads may outlive `main`. A forked child has none of
  /// those threads, so it starts with a new pool.
  static ThreadPool& shared() {
    static ThreadPool* pool = [] {
      pthread_atfork(nullptr, nullptr, [] { pool = new ThreadPool; });
      return new ThreadPool;
    }();
    return *pool;
  }

  void lend(Loan& loan, std::size_t count) {
    const std::scoped_lock lock(mutex_);
    try {
      for (; idle_ < waiting_.size() + count; ++idle_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      // Where the system allows no more threads, the work is shared among fewer.
      if (idle_ <= waiting_.size()) throw;
      count = idle_ - waiting_.size();
    }
    waiting_.insert(waiting_.end(), count, &loan);
    has_work_.notify_all();
  }

  void take_back(Loan& loan) {
    std::unique_lock lock(mutex_);
    std::erase(waiting_, &loan);
    has_returned_.wait(lock, [&] { return loan.running == 0; });
  }

 private:
  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);;) {
      has_work_.wait(lock, [&] { return !waiting_.empty(); });
      Loan& loan = *waiting_.front();
      waiting_.pop_front();
      --idle_;
      ++loan.running;
      lock.unlock();
      loan.work();
      lock.lock();
      ++idle_;
      if (--loan.running == 0) has_returned_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_returned_;
  /// Each loan appears once for every thread that it still waits for.
  std::deque<Loan*> waiting_;
  std::size_t idle_ = 0;
};

}  // namespace

std::size_t thread_count(std::size_t requested) {
  if (requested > 0) return std::min(requested, limits::threads);
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return static_cast<std::size_t>(CPU_COUNT(&allowed));
}

BorrowedThreads::BorrowedThreads(std::size_t count, std::function<void()> work) {
  if (count == 0) return;
  loan_ = std::make_unique<Loan>(std::move(work));
  ThreadPool::shared().lend(*loan_, count);
}

BorrowedThreads::~BorrowedThreads() {
  if (loan_) ThreadPool::shared().take_back(*loan_);
}

}  // namespace webkind
