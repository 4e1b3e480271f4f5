#include <sys/wait.h>
#include <unistd.h>

#include <sys/syscall.h>
#include <atomic>
#include <latch>
#include <mutex>
#include <set>

#include "base/threads.h"
#include "support/support.h"

namespace webkind {
namespace {

/// Runs three slices that wait for each other, and gives the threads that they ran on.
std::set<pid_t> threads_of_one_run() {
  std::latch all_started(3);
  std::mutex mutex;
  std::set<pid_t> threads;
  for_each_slice(3, 1, 3, [&](std::size_t, std::size_t) {
    all_started.arrive_and_wait();
    const std::scoped_lock lock(mutex);
    threads.insert(static_cast<pid_t>(syscall(SYS_gettid)));
  });
  return threads;
}

TEST(Threads, LaterRunsBorrowTheThreadsOfEarlierOnes) {
  const auto count_threads = [] { return list_folder("/proc/self/task").size(); };
  ASSERT_EQ(threads_of_one_run().size(), 3);
  const std::size_t after_one_run = count_threads();
  std::set<pid_t> all;
  for (int run = 0; run < 50; ++run) all.merge(threads_of_one_run());
  EXPECT_LE(all.size(), after_one_run);
}

TEST(Threads, NestedRunsAllFinish) {
  std::atomic<std::size_t> threads = 0;
  for_each_slice(4, 1, 4,
                 [&](std::size_t, std::size_t) { threads += threads_of_one_run().size(); });
  EXPECT_EQ(threads, 12);
}

TEST(Forks, AChildGetsThreadsOfItsOwn) {
  threads_of_one_run();
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(static_cast<int>(threads_of_one_run().size()));
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 3);
}

}  // namespace
}  // namespace webkind
