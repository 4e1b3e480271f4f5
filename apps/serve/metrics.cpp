#include "metrics.h"

#include <fmt/format.h>

namespace webkind::command {

void Metrics::count_request(const std::string& route, int status) {
  const std::scoped_lock lock(mutex_);
  ++requests_[{route, status}];
}

void Metrics::count_answer(const std::string& route, std::size_t records, double seconds) {
  const std::scoped_lock lock(mutex_);
  Answers& answers = answers_[route];
  ++answers.count;
  answers.records += records;
  answers.seconds += seconds;
  for (std::size_t i = 0; i < bounds.size(); ++i) answers.within[i] += seconds <= bounds[i] ? 1 : 0;
}

std::string Metrics::text() const {
  const std::scoped_lock lock(mutex_);
  std::string text =
      "# HELP webkind_requests_total HTTP requests.\n# TYPE webkind_requests_total counter\n";
  for (const auto& [key, count] : requests_)
    text += fmt::format("webkind_requests_total{{route=\"{}\",status=\"{}\"}} {}\n", key.first,
                        key.second, count);
  text +=
      "# HELP webkind_records_total Records that were sent.\n# TYPE webkind_records_total "
      "counter\n";
  for (const auto& [route, answers] : answers_)
    text += fmt::format("webkind_records_total{{route=\"{}\"}} {}\n", route, answers.records);
  text +=
      "# HELP webkind_answer_seconds Time to classify a batch.\n# TYPE webkind_answer_seconds "
      "histogram\n";
  for (const auto& [route, answers] : answers_) {
    for (std::size_t i = 0; i < bounds.size(); ++i)
      text += fmt::format("webkind_answer_seconds_bucket{{route=\"{}\",le=\"{}\"}} {}\n", route,
                          bounds[i], answers.within[i]);
    text += fmt::format(
        "webkind_answer_seconds_bucket{{route=\"{0}\",le=\"+Inf\"}} "
        "{1}\nwebkind_answer_seconds_sum{{route=\"{0}\"}} {2}\n"
        "webkind_answer_seconds_count{{route=\"{0}\"}} {1}\n",
        route, answers.count, answers.seconds);
  }
  return text;
}

}  // namespace webkind::command
