#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "text/hash_index.h"

namespace webkind {

/// Numbers a list of words, and finds a word's number, mostly in one cache line.
class WordIndex {
 public:
  /// `lines` holds each word followed by a newline. Where words are equal, the first is found.
  explicit WordIndex(std::string lines);
  /// This makes no copy, and `owner` keeps `lines` alive.
  WordIndex(std::string_view lines, std::shared_ptr<const void> owner);
  WordIndex() : WordIndex(std::string()) {}
  static WordIndex of(const std::vector<std::string>& words);

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::string_view lines() const { return lines_; }

  [[nodiscard]] std::string_view operator[](std::size_t number) const {
    return {lines_.data() + starts_[number], starts_[number + 1] - starts_[number] - 1};
  }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view word) const {
    const std::uint32_t number = number_of(RunningHash().add(word));
    if (number == HashIndex::vacant) return std::nullopt;
    return number;
  }

  /// For inner loops, where GCC would pass an optional through memory. `size()` or more if absent.
  [[nodiscard]] std::uint32_t number_of(RunningHash hash) const {
    return index_.number_of(hash.state());
  }
  [[nodiscard]] bool has(RunningHash hash) const { return number_of(hash) != HashIndex::vacant; }
  [[nodiscard]] bool has(std::string_view word) const { return has(RunningHash().add(word)); }

  /// Prefetches a word's slot, so that the cache misses of many look-ups overlap.
  void prefetch(RunningHash hash) const { index_.prefetch(hash.state()); }

 private:
  explicit WordIndex(const std::shared_ptr<const std::string>& lines) : WordIndex(*lines, lines) {}

  std::string_view lines_;
  std::shared_ptr<const void> owner_;
  std::vector<std::uint32_t> starts_;
  HashIndex index_;
};

}  // namespace webkind
