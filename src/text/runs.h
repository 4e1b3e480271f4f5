#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace webkind {

struct Run {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

/// Says whether each ASCII byte that is no letter, digit or space is a run of its own.
enum class Marks : std::uint8_t { dropped, kept };

/// Finds the runs of digits, and those of letters, in a text of under 4 GiB. Every byte beyond
/// ASCII counts as a letter. The runs last until the thread's next call.
std::span<Run> find_runs(std::string_view text, Marks marks);

}  // namespace webkind
