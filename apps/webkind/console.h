#pragma once

#include <chrono>
#include <string>

#include "webkind/options.h"

namespace webkind::command {

std::string describe(const CrawlProgress& progress);

/// Messages and progress on standard error. A terminal gets one line that is redrawn; a log gets
/// a line for each validated epoch, and one now and then between them.
class Console {
 public:
  Console();

  void say(const std::string& message);
  void show(const TrainingProgress& progress);
  void show(const CrawlProgress& progress);
  void clear_progress();

 private:
  [[nodiscard]] bool is_due() const;
  void redraw(const std::string& line);

  bool is_terminal_;
  bool shows_progress_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace webkind::command
