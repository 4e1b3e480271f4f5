#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "nn/tensor.h"

namespace webkind {

/// Lets models share what is made from a shipped tensor, which has one address for all of them.
/// What is made must keep its tensor alive, so that no other can take that address.
template <class Made>
class SharedByAddress {
 public:
  template <class Make>
  std::shared_ptr<const Made> of(const Tensor& tensor, Make make) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(by_address_, [](const auto& each) { return each.second.expired(); });
    auto& known = by_address_[tensor.bytes.begin()];
    auto shared = known.lock();
    if (!shared) known = shared = make();
    return shared;
  }

 private:
  std::mutex mutex_;
  std::map<std::string_view::iterator, std::weak_ptr<const Made>> by_address_;
};

}  // namespace webkind
