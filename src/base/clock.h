#pragma once

#include <fmt/chrono.h>

#include <chrono>
#include <string>

namespace webkind {

/// Writes a time as in "2026-01-31T12:00:00Z".
inline std::string utc_time(std::chrono::sys_seconds time) {
  return fmt::format("{:%FT%TZ}", time);
}

inline std::string utc_now() {
  return utc_time(std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

}  // namespace webkind
