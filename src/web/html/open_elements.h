#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/limits.h"
#include "base/reused.h"
#include "web/html/tag.h"

namespace webkind {

/// The stack of open elements while an outline is read, each with a reader's `State` of it.
template <class State>
class OpenElements {
 public:
  OpenElements() : document_(stack_->entries.data()), top_(document_) { *top_ = {}; }

  /// Where no element is open, these give a default state and an empty name.
  [[nodiscard]] const State& innermost() const { return top_->state; }
  [[nodiscard]] State& innermost() { return top_->state; }
  [[nodiscard]] std::string_view innermost_name() const { return top_->name; }
  [[nodiscard]] Element innermost_element() const { return top_->element; }
  /// Deeper elements are to count as part of the innermost one. There is room for just one more.
  [[nodiscard]] bool is_full() const { return top_ >= document_ + limits::element_depth - 1; }

  /// Gives the new element's state, which starts as that of the element around it.
  State& open(const StartTag& tag) {
    top_[1].state = top_->state;
    ++top_;
    top_->name = tag.name;
    top_->element = tag.traits.element;
    return top_->state;
  }

  /// Closes what a start tag implies the end of, as one `li` does of another.
  void close_sibling_of(const StartTag& tag) {
    top_ -= top_->element == tag.traits.element ? int{tag.traits.is_closed_by_sibling} : 0;
  }

  /// Counts the open elements.
  [[nodiscard]] std::size_t depth() const { return static_cast<std::size_t>(top_ - document_); }

  [[nodiscard]] bool is_innermost(Element element) const {
    return top_->element == element && element.is_known();
  }

  /// Gives the depth of the innermost element of this name, or 0 where none is open.
  [[nodiscard]] std::size_t depth_of(std::string_view name, Element element) const {
    const auto is_it = [&](const Entry& entry) {
      return entry.element == element && (element.is_known() || entry.name == name);
    };
    std::size_t at = depth();
    while (at > 0 && !is_it(document_[at])) --at;
    return at;
  }

  /// Closes the innermost element of this name and all within it. A stray end tag closes nothing.
  void close(std::string_view name, Element element) {
    if (is_innermost(element)) {
      --top_;
    } else if (const std::size_t at = depth_of(name, element); at > 0) {
      top_ = document_ + at - 1;
    }
  }

  void close_innermost() { --top_; }
  void close_all() { top_ = document_; }

 private:
  struct Entry {
    State state;
    std::string_view name;
    Element element;
  };
  struct Stack {
    std::array<Entry, limits::element_depth + 1> entries{};

    void clear() {}
    [[nodiscard]] std::size_t capacity() const { return sizeof entries; }
  };

  Reused<Stack> stack_;
  /// The first entry stands for the document, and is never closed.
  Entry* document_;
  Entry* top_;
};

}  // namespace webkind
