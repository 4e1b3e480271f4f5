#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "webkind/formatting.h"

namespace webkind::command {
namespace {

std::string describe(const TrainingProgress& progress) {
  const long seconds = std::lround(progress.seconds_left);
  const std::string state = progress.validation_accuracy
                                ? fmt::format("accuracy {:.4f}", *progress.validation_accuracy)
                                : fmt::format("{:.0f}%", 100 * progress.fraction);
  return fmt::format("{}: epoch {}/{}, {}, at most {}:{:02} left", progress.stage, progress.epoch,
                     progress.max_epochs, state, seconds / 60, seconds % 60);
}

}  // namespace

Console::Console() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::say(const std::string& message) {
  clear_progress();
  std::cerr << "webkind: " << printable(message) << '\n';
}

void Console::show(const TrainingProgress& progress) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (!progress.validation_accuracy && now - last_shown_ < (is_terminal_ ? 500ms : 20000ms)) return;
  last_shown_ = now;
  clear_progress();
  std::cerr << describe(progress) << (is_terminal_ ? "" : "\n");
  shows_progress_ = is_terminal_;
}

void Console::clear_progress() {
  if (shows_progress_) std::cerr << "\r\x1B[K";
  shows_progress_ = false;
}

}  // namespace webkind::command
