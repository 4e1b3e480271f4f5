#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <sys/ioctl.h>
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include "webkind/formatting.h"

namespace webkind::command {
namespace {

std::string time_left(double fraction, double seconds) {
  const long left = std::lround(seconds * (1 - fraction) / std::max(fraction, 1e-6));
  return fmt::format("{:.0f}%, {}:{:02}:{:02} left", 100 * fraction, left / 3600, left / 60 % 60,
                     left % 60);
}

std::string rate_line(const RunProgress& progress, std::string_view things) {
  return fmt::format(
      "{} {}, {:.0f} a second{}", progress.items, things,
      static_cast<double>(progress.items) / progress.seconds,
      progress.fraction ? ", " + time_left(*progress.fraction, progress.seconds) : "");
}

std::string left_out_clause(const std::map<std::string, std::size_t>& counts) {
  std::size_t total = 0;
  std::string causes;
  for (const auto& [cause, count] : counts) {
    total += count;
    causes += fmt::format("{}{} {}", causes.empty() ? "" : ", ", count, cause);
  }
  if (total == 0) return {};
  return fmt::format(", {} link{} left out ({})", total, total == 1 ? "" : "s", causes);
}

using Tallies = std::vector<std::pair<std::string, Tally>>;

using TalliesByName = std::map<std::string, Tally>;

template <class Value>
Value entry_of(const std::map<std::string, Value>& entries, const std::string& name) {
  const auto found = entries.find(name);
  return found == entries.end() ? Value() : found->second;
}

Tally all_kept(const AnnotationSummary& summary) {
  Tally kept{summary.all.documents - summary.left_out, summary.all.words};
  for (const auto& dropped : summary.dropped) kept.words -= dropped.second.words;
  return kept;
}

Tallies by_documents(const TalliesByName& tallies) {
  Tallies rows(tallies.begin(), tallies.end());
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return row.second.documents; });
  return rows;
}

std::string shares_of(Tally part, Tally whole) {
  const auto percent = [](std::size_t some, std::size_t all) {
    return 100 * static_cast<double>(some) / static_cast<double>(std::max<std::size_t>(all, 1));
  };
  return fmt::format(" {:>8.1f}% {:>6.1f}%", percent(part.documents, whole.documents),
                     percent(part.words, whole.words));
}

/// With `kept`, each row also has its shares of the rows that a filter has kept.
void append_shares(std::string& tables, const std::string& title, const Tallies& rows,
                   const AnnotationSummary& summary, const TalliesByName* kept = nullptr) {
  if (rows.empty()) return;
  if (summary.left_out == 0) kept = nullptr;
  std::size_t width = std::max<std::size_t>(30, title.size());
  for (const auto& row : rows) width = std::max(width, row.first.size());
  tables += fmt::format("{}{:<{}} {:>9} {:>7}{}\n", tables.empty() ? "" : "\n", printable(title),
                        width, "documents", "words", kept == nullptr ? "" : "   of kept   words");
  for (const auto& [name, tally] : rows) {
    tables += fmt::format("{:<{}}{}", printable(name), width, shares_of(tally, summary.all));
    if (kept != nullptr) tables += shares_of(entry_of(*kept, name), all_kept(summary));
    tables += '\n';
  }
}

/// A line that wraps could not be redrawn.
std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string describe(const CrawlProgress& progress) {
  return fmt::format("{} pages, {} waiting, {} failed{}{}, {:.0f} s", progress.pages,
                     progress.waiting, progress.failed,
                     progress.found > 0 ? fmt::format(", {} found", progress.found) : "",
                     left_out_clause(progress.left_out), progress.seconds);
}

std::string describe(const AnnotationSummary& summary) {
  std::string tables;
  for (const auto& [model, labels] : summary.labels) {
    const TalliesByName kept = entry_of(summary.kept_labels, model);
    append_shares(tables, model, by_documents(labels), summary, &kept);
  }
  append_shares(tables, "language", by_documents(summary.languages), summary,
                &summary.kept_languages);
  append_shares(tables, "reason", by_documents(summary.reasons), summary);
  append_shares(tables, "dropped by", summary.dropped, summary);
  return tables;
}

std::string describe_totals(const AnnotationSummary& summary) {
  std::string line = fmt::format(
      "shards: {} written, {} done before, {} failed; documents: {}, of which {} are bad",
      summary.shards_written, summary.shards_found_done, summary.failures.size(),
      summary.all.documents, summary.errors);
  if (const Tally kept = all_kept(summary); summary.left_out > 0)
    line += fmt::format(" and {} are kept, with {} words", kept.documents, kept.words);
  if (summary.skipped_responses > 0)
    line += fmt::format("; responses skipped as no HTML: {}", summary.skipped_responses);
  return line;
}

std::string describe(const SheetEstimate& estimate, const std::string& model) {
  return fmt::format(
      "{} is right on about {:.0f}% of the sheet's other rows (95% interval: {:.0f}% to {:.0f}%), "
      "going by {} of {} random rows{}",
      model, 100 * static_cast<double>(estimate.right) / static_cast<double>(estimate.rows),
      100 * estimate.low, 100 * estimate.high, estimate.right, estimate.rows,
      estimate.unanswered == 0
          ? ""
          : fmt::format("; {} with nothing to read count as wrong", estimate.unanswered));
}

Console::Console() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::say(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  clear_progress();
  std::cerr << "webkind: " + printable(hide_credentials(message)) + '\n';
}

void Console::redraw(const std::string& line) {
  using namespace std::chrono_literals;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < (is_terminal_ ? 200ms : 20000ms)) return;
  last_shown_ = now;
  // The cursor goes back to the start, so that a record on the same terminal overwrites the line.
  std::cerr << (is_terminal_ ? "\r\x1B[K" + line.substr(0, terminal_columns() - 1) + '\r'
                             : line + '\n');
  shows_progress_ = is_terminal_;
}

void Console::show(const TrainingProgress& progress) {
  constexpr int bar_width = 20;
  const double of_stage = (static_cast<double>(progress.epoch) - 1 + progress.fraction) /
                          static_cast<double>(progress.max_epochs);
  const double done = std::clamp(progress.overall.value_or(of_stage), 0.0, 1.0);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  const std::string bar(static_cast<std::size_t>(done * bar_width), '#');
  redraw(fmt::format("[{:-<{}}] {}, {}", bar, bar_width, time_left(done, spent.count()),
                     progress.stage));
}

void Console::show(const RunProgress& progress) { redraw(rate_line(progress, "items")); }

void Console::show(const CrawlProgress& progress) { redraw(describe(progress)); }

void Console::show(const AnnotationProgress& progress) {
  // A pipe has no size to take a fraction of.
  const auto fraction = progress.fraction > 0 ? std::optional(progress.fraction) : std::nullopt;
  redraw(rate_line({progress.documents, fraction, progress.seconds}, "documents"));
}

void Console::clear_progress() {
  const std::scoped_lock lock(mutex_);
  if (shows_progress_) std::cerr << "\r\x1B[K";
  shows_progress_ = false;
}

}  // namespace webkind::command
