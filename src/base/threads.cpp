#include "base/threads.h"

#include <algorithm>

#include "base/ordered_run.h"

namespace webkind {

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
  run_lanes(threads, {&next_job, 1}, is_full);
}

}  // namespace webkind
