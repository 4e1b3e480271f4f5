#pragma once

#include <cstddef>
#include <functional>

#include "base/thread_pool.h"

namespace webkind {

/// Calls `work(begin, end)` for slices of at most `grain` that together cover 0 to `count`.
/// The first exception ends the work and is thrown here.
void for_each_slice(std::size_t count, std::size_t grain, std::size_t threads,
                    const std::function<void(std::size_t, std::size_t)>& work);

/// The last step of a job. Deliveries run one at a time, in the order in which the jobs were made.
using Delivery = std::function<void()>;
/// The work of a job. Jobs run concurrently.
using Job = std::function<Delivery()>;

/// Runs the jobs that `next_job` makes until it returns an empty one, with a bounded number in
/// flight. After an exception, all earlier jobs are still delivered; then it is thrown here.
/// While `is_full` holds, the next job waits for those in flight.
void run_in_order(std::size_t threads, const std::function<Job()>& next_job,
                  const std::function<bool()>& is_full = {});

}  // namespace webkind
