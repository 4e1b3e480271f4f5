#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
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

std::string describe(const CrawlProgress& progress) {
  return fmt::format("{} pages, {} waiting, {} failed{}, {:.0f} s", progress.pages,
                     progress.waiting, progress.failed,
                     progress.found > 0 ? fmt::format(", {} found", progress.found) : "",
                     progress.seconds);
}

std::string describe(const AnnotationSummary& summary) {
  const auto percent = [](std::size_t part, std::size_t whole) {
    return 100 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1));
  };
  std::string table;
  for (const auto& [model, labels] : summary.labels) {
    std::vector<std::pair<std::string, Tally>> rows(labels.begin(), labels.end());
    std::ranges::stable_sort(rows, std::greater(),
                             [](const auto& row) { return row.second.documents; });
    table += fmt::format("{}{:<30} {:>9} {:>7}\n", table.empty() ? "" : "\n", printable(model),
                         "documents", "words");
    for (const auto& [label, tally] : rows)
      table += fmt::format("{:<30} {:>8.1f}% {:>6.1f}%\n", printable(label),
                           percent(tally.documents, summary.all.documents),
                           percent(tally.words, summary.all.words));
  }
  return table;
}

Console::Console() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::say(const std::string& message) {
  clear_progress();
  std::cerr << "webkind: " + printable(message) + '\n';
}

bool Console::is_due() const {
  using namespace std::chrono_literals;
  return std::chrono::steady_clock::now() - last_shown_ >= (is_terminal_ ? 200ms : 20000ms);
}

void Console::redraw(const std::string& line) {
  last_shown_ = std::chrono::steady_clock::now();
  // The cursor goes back to the start, so that a record on the same terminal overwrites the line.
  std::cerr << (is_terminal_ ? "\r\x1B[K" + line + '\r' : line + '\n');
  shows_progress_ = is_terminal_;
}

void Console::show(const TrainingProgress& progress) {
  if (progress.validation_accuracy || is_due()) redraw(describe(progress));
}

void Console::show(const CrawlProgress& progress) {
  if (is_due()) redraw(describe(progress));
}

void Console::show(const AnnotationProgress& progress) {
  if (!is_due()) return;
  const long left =
      std::lround(progress.seconds * (1 - progress.fraction) / std::max(progress.fraction, 1e-6));
  redraw(fmt::format("{} documents, {:.0f} a second, {:.0f}%, {}:{:02}:{:02} left",
                     progress.documents, static_cast<double>(progress.documents) / progress.seconds,
                     100 * progress.fraction, left / 3600, left / 60 % 60, left % 60));
}

void Console::clear_progress() {
  if (shows_progress_) std::cerr << "\r\x1B[K";
  shows_progress_ = false;
}

}  // namespace webkind::command
