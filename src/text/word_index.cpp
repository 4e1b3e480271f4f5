#include "text/word_index.h"

#include <algorithm>
#include <utility>

namespace webkind {

WordIndex::WordIndex(std::string lines) : lines_(std::move(lines)) {
  std::vector<RunningHash> hashes;
  RunningHash running;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (lines_[i] != '\n') {
      running.add(lines_[i]);
      continue;
    }
    starts_.push_back(static_cast<std::uint32_t>(i + 1));
    hashes.push_back(std::exchange(running, RunningHash()));
  }
  slots_.resize(size() + (size() / 2) + 1);
  for (std::uint32_t number = 0; number < size(); ++number) {
    prefetch(hashes[std::min<std::size_t>(number + 16, size() - 1)]);
    std::size_t at = place_of(hashes[number]);
    while (slots_[at].number != vacant && slots_[at].state != hashes[number].state())
      at = after(at);
    if (slots_[at].number == vacant)
      slots_[at] = {hashes[number].state(), starts_[number + 1] - starts_[number] - 1, number};
  }
}

WordIndex WordIndex::of(const std::vector<std::string>& words) {
  std::string lines;
  for (const auto& word : words) lines.append(word).push_back('\n');
  return WordIndex(std::move(lines));
}

}  // namespace webkind
