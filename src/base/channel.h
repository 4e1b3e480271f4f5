#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace webkind {

/// A queue between threads.
template <class Value>
class Channel {
 public:
  void put(Value value) {
    const std::scoped_lock lock(mutex_);
    values_.push_back(std::move(value));
    has_news_.notify_one();
  }

  /// Returns nothing once the channel is closed, even if values remain.
  std::optional<Value> take() {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [&] { return is_closed_ || !values_.empty(); });
    return first();
  }

  std::optional<Value> take_within(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    has_news_.wait_for(lock, time, [&] { return is_closed_ || !values_.empty(); });
    return first();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    has_news_.notify_all();
  }

 private:
  std::optional<Value> first() {
    if (is_closed_ || values_.empty()) return std::nullopt;
    std::optional<Value> value = std::move(values_.front());
    values_.pop_front();
    return value;
  }

  std::mutex mutex_;
  std::condition_variable has_news_;
  std::deque<Value> values_;
  bool is_closed_ = false;
};

}  // namespace webkind
