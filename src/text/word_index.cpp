#include "text/word_index.h"

#include <utility>

#include "text/kernels.h"

namespace webkind {

WordIndex::WordIndex(std::string lines)
    : WordIndex(std::make_shared<const std::string>(std::move(lines))) {}

WordIndex::WordIndex(std::string_view lines, std::shared_ptr<const void> owner)
    : lines_(lines),
      owner_(std::move(owner)),
      starts_(starts_of_lines(lines)),
      index_(size(),
             [&](std::size_t number) { return RunningHash().add((*this)[number]).state(); }) {}

WordIndex WordIndex::of(const std::vector<std::string>& words) {
  std::string lines;
  for (const auto& word : words) lines.append(word).push_back('\n');
  return WordIndex(std::move(lines));
}

}  // namespace webkind
