#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "text/word_list.h"

namespace webkind {

/// A view of some text, and how much each of its words counts.
struct Passage {
  std::string_view text;
  float weight = 1;
};

/// Holds copies of passages, with all their texts in one buffer. The views that it gives last until
/// it changes or moves.
class Passages {
 public:
  struct Iterator {
    Passage operator*() const { return (*all)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

    const Passages* all = nullptr;
    std::size_t index = 0;
  };

  Passages() = default;
  Passages(std::initializer_list<Passage> passages) {
    for (const Passage& passage : passages) push_back(passage);
  }

  void reserve(std::size_t count, std::size_t bytes) {
    texts_.reserve(count, bytes);
    weights_.reserve(count);
  }
  /// The text must not be a view of these passages.
  void push_back(Passage passage) {
    texts_.add(passage.text);
    weights_.push_back(passage.weight);
  }
  void clear() {
    texts_.clear();
    weights_.clear();
  }

  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  [[nodiscard]] bool empty() const { return texts_.empty(); }
  [[nodiscard]] Passage operator[](std::size_t index) const {
    return {texts_[index], weights_[index]};
  }
  [[nodiscard]] Passage front() const { return (*this)[0]; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

 private:
  WordList texts_;
  std::vector<float> weights_;
};

}  // namespace webkind
