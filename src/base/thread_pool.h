#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace webkind {

/// Gives `requested` or, for 0, the number of cores that this process may use.
std::size_t thread_count(std::size_t requested);

/// Borrows threads from the process's one pool, each of which calls `work` at most once.
/// The pool grows when it has too few idle threads, so nested and blocked work cannot starve it.
class BorrowedThreads {
 public:
  /// `work` must not throw.
  BorrowedThreads(std::size_t count, std::function<void()> work);
  BorrowedThreads(const BorrowedThreads&) = delete;
  BorrowedThreads& operator=(const BorrowedThreads&) = delete;
  /// Waits for the calls that have started, and cancels the others.
  ~BorrowedThreads();

  struct Loan;

 private:
  std::unique_ptr<Loan> loan_;
};

}  // namespace webkind
