#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// Scans of a text's bytes, compiled for each instruction set and chosen at run time. Each text must
// be under 4 GiB.
namespace webkind {

struct Run {
  [[nodiscard]] std::size_t size() const { return end - start; }

  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

/// Says what makes a run.
enum class RunsOf : std::uint8_t {
  /// Either letters or digits. Every byte beyond ASCII counts as a letter.
  letters_or_digits,
  /// The same, but the dashes, quotes and spaces from U+2000 to U+203F are no letters.
  words,
  /// Any bytes above the space.
  non_blanks
};

/// The runs last until the thread's next scan.
std::span<const Run> find_runs(std::string_view text, RunsOf kind);

/// Gives where each run of letters or of digits starts, and each other byte that is no space, and
/// then the size of the text. They last until the thread's next scan.
std::span<const std::uint32_t> find_token_starts(std::string_view text);

/// Gives where each line starts, and then where the last ends. A line ends with its newline.
std::vector<std::uint32_t> starts_of_lines(std::string_view lines);

}  // namespace webkind
