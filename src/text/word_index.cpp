#include "text/word_index.h"

#include <algorithm>
#include <array>
#include <utility>

namespace webkind {
namespace {

/// Gives where each line starts, and then where the last ends. Lines are so short that a branchless
/// scan beats searching for each end.
std::vector<std::uint32_t> starts_of_lines(std::string_view lines) {
  lines = lines.substr(0, lines.rfind('\n') + 1);
  std::vector<std::uint32_t> starts(static_cast<std::size_t>(std::ranges::count(lines, '\n')) + 1);
  std::size_t line = 1;
  for (std::uint32_t at = 0; at < lines.size(); ++at) {
    starts[line] = at + 1;
    line += static_cast<std::size_t>(lines[at] == '\n');
  }
  return starts;
}

}  // namespace

WordIndex::WordIndex(std::string lines)
    : WordIndex(std::make_shared<const std::string>(std::move(lines))) {}

WordIndex::WordIndex(std::string_view lines, std::shared_ptr<const void> owner)
    : lines_(lines), owner_(std::move(owner)), starts_(starts_of_lines(lines)) {
  // In a small table spare capacity is cheap, and lets most searches for other words end at once.
  slots_.resize((2 * size()) + std::min<std::size_t>(8 * size(), 1024) + 1);
  std::array<RunningHash, 64> hashes;
  for (std::size_t first = 0; first < size(); first += hashes.size()) {
    const std::size_t count = std::min(hashes.size(), size() - first);
    for (std::size_t i = 0; i < count; ++i)
      prefetch(hashes[i] = RunningHash().add((*this)[first + i]));
    for (std::size_t i = 0; i < count; ++i) {
      Slot& slot = slots_[slot_of(hashes[i])];
      if (slot.number == vacant)
        slot = {fingerprint_of(hashes[i]), static_cast<std::uint32_t>(first + i)};
    }
  }
}

WordIndex WordIndex::of(const std::vector<std::string>& words) {
  std::string lines;
  for (const auto& word : words) lines.append(word).push_back('\n');
  return WordIndex(std::move(lines));
}

}  // namespace webkind
