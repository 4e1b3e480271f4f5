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
    if (number == vacant) return std::nullopt;
    return number;
  }

  /// For inner loops, where GCC would pass an optional through memory. `size()` or more if absent.
  [[nodiscard]] std::uint32_t number_of(RunningHash hash) const {
    return slots_[slot_of(hash)].number;
  }
  [[nodiscard]] bool has(RunningHash hash) const { return number_of(hash) != vacant; }
  [[nodiscard]] bool has(std::string_view word) const { return has(RunningHash().add(word)); }

  /// Prefetches a word's slot, so that the cache misses of many look-ups overlap.
  void prefetch(RunningHash hash) const { __builtin_prefetch(&slots_[home_of(hash)]); }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  struct Slot {
    std::uint32_t fingerprint = 0;
    std::uint32_t number = vacant;
  };

  explicit WordIndex(const std::shared_ptr<const std::string>& lines) : WordIndex(*lines, lines) {}

  /// Gives the slot at which the search for a word starts.
  [[nodiscard]] std::size_t home_of(RunningHash hash) const {
    return bucket_of(hash.value(), slots_.size());
  }
  static std::uint32_t fingerprint_of(RunningHash hash) {
    return static_cast<std::uint32_t>(hash.state()) ^ hash.value();
  }
  /// Gives the word's slot, or the vacant one that it would get. Fewer than one in a billion other
  /// words agree in slot and fingerprint, and comparing the letters would cost another cache line.
  [[nodiscard]] std::size_t slot_of(RunningHash hash) const {
    std::size_t at = home_of(hash);
    // One test serves for both ends of the search, since which one comes cannot be predicted.
    while (std::min(slots_[at].fingerprint ^ fingerprint_of(hash), slots_[at].number ^ vacant) != 0)
      at = at + 1 == slots_.size() ? 0 : at + 1;
    return at;
  }

  std::string_view lines_;
  std::shared_ptr<const void> owner_;
  std::vector<std::uint32_t> starts_;
  std::vector<Slot> slots_;
};

}  // namespace webkind
