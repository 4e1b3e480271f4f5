#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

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
    entries_.reserve(passages.size());
    for (const Passage& passage : passages) push_back(passage);
  }

  void reserve(std::size_t count, std::size_t bytes) {
    entries_.reserve(count);
    texts_.reserve(bytes);
  }
  void push_back(Passage passage) {
    entries_.push_back({texts_.size(), passage.text.size(), passage.weight});
    texts_.append(passage.text);
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Passage operator[](std::size_t index) const {
    const Entry& entry = entries_[index];
    return {{texts_.data() + entry.start, entry.size}, entry.weight};
  }
  [[nodiscard]] Passage front() const { return (*this)[0]; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

 private:
  struct Entry {
    std::size_t start = 0;
    std::size_t size = 0;
    float weight = 1;
  };

  std::string texts_;
  std::vector<Entry> entries_;
};

}  // namespace webkind
