#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"

namespace webkind {

/// Numbers a list of words, and finds a word's number.
class WordIndex {
 public:
  /// `lines` holds each word followed by a newline. Of equal words the first is found.
  explicit WordIndex(std::string lines);
  WordIndex() : WordIndex(std::string()) {}
  static WordIndex of(const std::vector<std::string>& words);

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] const std::string& lines() const { return lines_; }

  [[nodiscard]] std::string_view operator[](std::size_t number) const {
    return {lines_.data() + starts_[number], starts_[number + 1] - starts_[number] - 1};
  }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view word) const {
    return find(word, RunningHash().add(word).value());
  }

  /// For callers that have the word's RunningHash already.
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view word, std::uint32_t hash) const {
    for (std::size_t at = bucket_of(hash, slots_.size());; at = after(at)) {
      const Slot slot = slots_[at];
      if (slot.number == vacant) return std::nullopt;
      if (slot.hash == hash && (*this)[slot.number] == word) return slot.number;
    }
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = vacant;
  };

  [[nodiscard]] std::size_t after(std::size_t at) const {
    return at + 1 == slots_.size() ? 0 : at + 1;
  }

  std::string lines_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<Slot> slots_;
};

}  // namespace webkind
