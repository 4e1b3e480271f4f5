#pragma once

#include <chrono>
#include <string>

#include "webkind/annotate.h"
#include "webkind/options.h"

namespace webkind::command {

std::string describe(const CrawlProgress& progress);

/// Gives a table of each label's share of the documents and of their words.
std::string describe(const AnnotationSummary& summary);

/// Messages and progress on standard error. A terminal gets one line that is redrawn; a log gets
/// a line for each validated epoch, and one now and then between them.
class Console {
 public:
  Console();

  void say(const std::string& message);
  void show(const TrainingProgress& progress);
  void show(const CrawlProgress& progress);
  void show(const AnnotationProgress& progress);
  void clear_progress();

 private:
  [[nodiscard]] bool is_due() const;
  void redraw(const std::string& line);

  bool is_terminal_;
  bool shows_progress_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace webkind::command
