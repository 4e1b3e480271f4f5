#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "nn/tensor.h"

namespace webkind {

/// Lets models share what is made from a shipped tensor, which lies in one place for all of them.
/// What is made must keep its tensor alive, so that no other can take that place.
template <class Made>
class SharedByPlace {
 public:
  template <class Make>
  std::shared_ptr<const Made> of(const Tensor& tensor, Make make) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(by_place_, [](const auto& placed) { return placed.second.expired(); });
    auto& known = by_place_[tensor.bytes.begin()];
    auto shared = known.lock();
    if (!shared) known = shared = make();
    return shared;
  }

 private:
  std::mutex mutex_;
  std::map<std::string_view::iterator, std::weak_ptr<const Made>> by_place_;
};

}  // namespace webkind
