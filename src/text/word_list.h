#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// A sequence of words whose letters lie in one buffer, so that a list that is used again allocates
/// nothing. The views that it gives last until it changes.
class WordList {
 public:
  struct Extent {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  struct Iterator {
    using value_type = std::string_view;
    using difference_type = std::ptrdiff_t;

    std::string_view operator*() const { return (*list)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator operator++(int) { return {list, index++}; }
    bool operator==(const Iterator&) const = default;

    const WordList* list = nullptr;
    std::size_t index = 0;
  };

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] bool empty() const { return words_.empty(); }
  std::string_view operator[](std::size_t index) const {
    return {letters_.data() + words_[index].offset, words_[index].size};
  }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

  [[nodiscard]] std::vector<std::string> strings() const {
    std::vector<std::string> all;
    all.reserve(size());
    for (const std::string_view word : *this) all.emplace_back(word);
    return all;
  }

  void reserve(std::size_t count, std::size_t bytes) {
    words_.reserve(count);
    letters_.resize(std::max(letters_.size(), bytes));
  }
  /// In the next two functions, `word` must not be a view of this list.
  void add(std::string_view word) { words_.push_back(store(word)); }
  void replace(std::size_t index, std::string_view word) { words_[index] = store(word); }

  /// Adds many words of one text at once. `find` gets the offset that the text has in the list and
  /// room for `most` extents, and gives the number that it has filled in.
  template <class Find>
  void add_from(std::string_view text, std::size_t most, Find find) {
    thread_local std::vector<Extent> found;
    if (found.size() < most) found.resize(most);
    const std::size_t count = find(store(text).offset, found.data());
    words_.insert(words_.end(), found.data(), found.data() + count);
  }

  /// Keeps at most the first `count` words.
  void truncate(std::size_t count) {
    if (count < size()) words_.resize(count);
  }
  void clear() {
    words_.clear();
    used_ = 0;
  }

 private:
  Extent store(std::string_view word) {
    const Extent extent{used_, static_cast<std::uint32_t>(word.size())};
    used_ += extent.size;
    if (used_ > letters_.size()) letters_.resize(std::max<std::size_t>(used_, 2 * letters_.size()));
    word.copy(letters_.data() + extent.offset, word.size());
    return extent;
  }

  std::vector<Extent> words_;
  /// Only the first `used_` bytes hold letters.
  std::string letters_;
  std::uint32_t used_ = 0;
};

}  // namespace webkind
