#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace webkind {

/// Converts the UTC times of a log to one time zone.
class LocalTime {
 public:
  /// An empty name stands for the machine's own zone. Throws UsageError for an unknown one.
  explicit LocalTime(const std::string& zone_name);

  [[nodiscard]] std::string zone_name() const { return std::string(zone_->name()); }

  /// Turns "2026-01-31T12:00:00Z" into a time such as "2026-01-31 13:00". Gives nothing for other
  /// text.
  [[nodiscard]] std::optional<std::string> minute_of(const std::string& utc) const;

 private:
  const std::chrono::time_zone* zone_;
};

}  // namespace webkind
