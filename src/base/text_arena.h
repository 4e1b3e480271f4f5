#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace webkind {

/// Keeps copies of many short texts in a few blocks. Their views last until `clear`, and survive a
/// move of the arena.
class TextArena {
 public:
  TextArena() = default;
  TextArena(TextArena&&) = default;
  TextArena& operator=(TextArena&&) = default;

  std::string_view keep(std::string_view text) {
    if (text.empty()) return {};
    while (current_ < blocks_.size() &&
           blocks_[current_].capacity() - blocks_[current_].size() < text.size())
      ++current_;
    if (current_ == blocks_.size())
      blocks_.emplace_back().reserve(std::max(text.size(), block_bytes));
    std::vector<char>& block = blocks_[current_];
    return {&*block.insert(block.end(), text.begin(), text.end()), text.size()};
  }

  void clear() {
    for (std::vector<char>& block : blocks_) block.clear();
    current_ = 0;
  }

  [[nodiscard]] std::size_t capacity() const {
    std::size_t bytes = 0;
    for (const std::vector<char>& block : blocks_) bytes += block.capacity();
    return bytes;
  }

 private:
  static constexpr std::size_t block_bytes = 32 * limits::kibibyte;

  /// No block grows past what it has reserved, so none is moved.
  std::vector<std::vector<char>> blocks_;
  std::size_t current_ = 0;
};

}  // namespace webkind
