#pragma once

#include <cstddef>
#include <functional>

#include "base/threads.h"

namespace webkind {

/// Callbacks by which the caller controls a run while its jobs wait for the network.
struct Supervision {
  /// Is asked at the start, after each delivery, and ten times a second. False ends the run, and
  /// drops what has not been delivered. Without it, the run goes on to its end.
  std::function<bool()> goes_on;
  /// Is called once the run is over, and must end all waiting in `next_job` and in the jobs.
  std::function<void()> release;
};

/// Runs jobs as `run_in_order` does, but delivers each as soon as it is done, so that a job that
/// waits holds up no other. Deliveries and `supervision` run on the calling thread. An exception of
/// `next_job` is thrown once all jobs are delivered, and any other at once.
void run_unordered(std::size_t threads, const std::function<Job()>& next_job,
                   const std::function<bool()>& is_full, const Supervision& supervision);

/// While it lives in a job of `run_unordered`, another job may use that job's core. Elsewhere it
/// does nothing.
class BlockingWait {
 public:
  BlockingWait();
  BlockingWait(const BlockingWait&) = delete;
  BlockingWait& operator=(const BlockingWait&) = delete;
  ~BlockingWait();
};

}  // namespace webkind
