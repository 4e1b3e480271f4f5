#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>

namespace webkind::command {

/// Counts requests for Prometheus. Threads share it.
class Metrics {
 public:
  /// `route` must be one of a fixed few, never a client's own path.
  void count_request(const std::string& route, int status);
  void count_answer(const std::string& route, std::size_t records, double seconds);

  /// Gives the counts in Prometheus's text format.
  [[nodiscard]] std::string text() const;

 private:
  static constexpr std::array bounds{0.0001, 0.001, 0.01, 0.1, 1.0, 10.0};

  struct Answers {
    std::size_t count = 0;
    std::size_t records = 0;
    double seconds = 0;
    std::array<std::size_t, bounds.size()> within{};
  };

  mutable std::mutex mutex_;
  std::map<std::pair<std::string, int>, std::size_t> requests_;
  std::map<std::string, Answers> answers_;
};

}  // namespace webkind::command
