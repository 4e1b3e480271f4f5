#pragma once

#include <simdjson.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// Collects what a report's script needs: counts of all results, and a row for each of the first.
class Digest {
 public:
  /// Returns false for JSON that is neither a record nor an evaluation.
  bool add(std::string_view json);

  [[nodiscard]] std::string json(const std::string& title) const;

 private:
  using Counts = std::map<std::string, std::size_t, std::less<>>;

  /// The requests of a proxy's log for one host.
  struct Traffic {
    std::size_t requests = 0;
    std::map<std::string, std::size_t> by_hour;
    Counts clients;
    std::string label;
  };

  void add_record(simdjson::dom::element record);
  void count_traffic(simdjson::dom::element record, std::string_view label);

  simdjson::dom::parser parser_;
  std::size_t records_ = 0;
  std::size_t unsure_ = 0;
  Counts reasons_;
  /// By model and label: all answers, and the sure ones.
  std::map<std::string, std::map<std::string, std::pair<std::size_t, std::size_t>>> shares_;
  std::map<std::string, Traffic> traffic_;
  std::vector<std::string> rows_;
  std::vector<std::string> evaluations_;
};

}  // namespace webkind
