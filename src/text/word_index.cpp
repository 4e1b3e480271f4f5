#include "text/word_index.h"

#include <algorithm>
#include <utility>

namespace webkind {

WordIndex::WordIndex(std::string lines) : lines_(std::move(lines)) {
  const auto count = static_cast<std::size_t>(std::ranges::count(lines_, '\n'));
  // In a small table room is cheap, and lets most searches for other words end at once.
  slots_.resize((2 * count) + std::min<std::size_t>(8 * count, 1024) + 1);
  starts_.resize(count + 1);
  std::vector<RunningHash> hashes(count + 1);
  for (std::size_t number = 0; number < count; ++number) {
    std::size_t at = starts_[number];
    RunningHash hash;
    while (lines_[at] != '\n') hash.add(lines_[at++]);
    hashes[number] = hash;
    starts_[number + 1] = static_cast<std::uint32_t>(at + 1);
  }
  for (std::uint32_t number = 0; number < count; ++number) {
    prefetch(hashes[std::min<std::size_t>(number + 16, count)]);
    Slot& slot = slots_[slot_of(hashes[number])];
    if (slot.number == vacant) slot = {fingerprint_of(hashes[number]), number};
  }
}

WordIndex WordIndex::of(const std::vector<std::string>& words) {
  std::string lines;
  for (const auto& word : words) lines.append(word).push_back('\n');
  return WordIndex(std::move(lines));
}

}  // namespace webkind
