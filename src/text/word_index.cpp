#include "text/word_index.h"

namespace webkind {

WordIndex::WordIndex(std::string lines) : lines_(std::move(lines)) {
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (lines_[i] == '\n') starts_.push_back(static_cast<std::uint32_t>(i + 1));
  }
  slots_.resize((2 * size()) + 1);
  for (std::uint32_t number = 0; number < size(); ++number) {
    const std::string_view word = (*this)[number];
    const std::uint32_t hash = RunningHash().add(word).value();
    if (find(word, hash)) continue;
    std::size_t at = bucket_of(hash, slots_.size());
    while (slots_[at].number != vacant) at = after(at);
    slots_[at] = {hash, number};
  }
}

WordIndex WordIndex::of(const std::vector<std::string>& words) {
  std::string lines;
  for (const auto& word : words) lines.append(word).push_back('\n');
  return WordIndex(std::move(lines));
}

}  // namespace webkind
