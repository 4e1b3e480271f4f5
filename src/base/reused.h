#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "base/limits.h"

namespace webkind {

/// Empty buffers on loan from the thread's workspace. They go back with their capacity, so the
/// next item allocates nothing. `Buffers` is a container, or has `clear()` and a `capacity()` in
/// bytes. Moving a loan does not move its buffers, so views into them stay valid.
template <class Buffers>
class Reused {
 public:
  Reused() {
    Spares& own = spares();
    buffers_ = own.count > 0 ? std::move(own.buffers[--own.count]) : std::make_unique<Buffers>();
  }
  Reused(Reused&&) noexcept = default;
  Reused& operator=(Reused&& other) noexcept {
    buffers_.swap(other.buffers_);
    return *this;
  }
  ~Reused() {
    if (!buffers_ || held_bytes() > most_kept_bytes) return;
    Spares& own = spares();
    if (own.count == own.buffers.size()) return;
    buffers_->clear();
    own.buffers[own.count++] = std::move(buffers_);
  }

  Buffers& operator*() const { return *buffers_; }
  Buffers* operator->() const { return buffers_.get(); }

 private:
  /// One vast item must not leave its memory with the thread for good.
  static constexpr std::size_t most_kept_bytes = 4 * limits::mebibyte;

  [[nodiscard]] std::size_t held_bytes() const {
    if constexpr (requires { typename Buffers::value_type; }) {
      return buffers_->capacity() * sizeof(typename Buffers::value_type);
    } else {
      return buffers_->capacity();
    }
  }

  struct Spares {
    std::array<std::unique_ptr<Buffers>, 8> buffers;
    std::size_t count = 0;
  };
  static Spares& spares() {
    thread_local Spares own;
    return own;
  }

  std::unique_ptr<Buffers> buffers_;
};

}  // namespace webkind
