#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "base/threads.h"

namespace webkind {

/// Makes the jobs of one sequence, and an empty one at its end.
using Lane = std::function<Job()>;

/// Does what `run_in_order` does for several sequences that share the threads. Each is made and
/// delivered in its own order, side by side with the others. An exception ends them all.
void run_lanes(std::size_t threads, std::span<const Lane> lanes,
               const std::function<bool()>& is_full = {});

/// Takes work off the thread that makes or delivers jobs, for which all others may be waiting.
class Chores {
 public:
  /// Gives those of the ordered run that the calling thread works for, or null where there is none.
  static Chores* of_run();

  Chores() = default;
  Chores(const Chores&) = delete;
  Chores& operator=(const Chores&) = delete;
  virtual ~Chores() = default;

  /// The next thread that is free calls `work`, which must not throw. The run may end first, so
  /// whoever needs the result must be able to do the work too.
  virtual void post(std::function<void()> work) = 0;
  /// Gives one lane's share of the threads.
  [[nodiscard]] virtual std::size_t threads() const = 0;
};

}  // namespace webkind
