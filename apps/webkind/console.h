#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "webkind/annotate.h"
#include "webkind/evaluation.h"
#include "webkind/options.h"

namespace webkind::command {

std::string describe(const CrawlProgress& progress);

/// Gives a table of each label's share of the documents and of their words.
std::string describe(const AnnotationSummary& summary);
/// Gives the line that ends a run of `annotate`.
std::string describe_totals(const AnnotationSummary& summary);
std::string describe(const SheetEstimate& estimate, const std::string& model);

/// Shows messages and progress on standard error, from any thread. A terminal gets one line that
/// is redrawn, and a log gets a line every twenty seconds.
class Console {
 public:
  Console();

  void say(const std::string& message);
  void show(const TrainingProgress& progress);
  void show(const RunProgress& progress);
  void show(const CrawlProgress& progress);
  void show(const AnnotationProgress& progress);
  void clear_progress();

 private:
  /// Does nothing if the last line is too recent.
  void redraw(const std::string& line);

  std::recursive_mutex mutex_;
  bool is_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shows_progress_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace webkind::command
