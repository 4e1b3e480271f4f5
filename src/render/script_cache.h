#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "base/limits.h"
#include "render/browser.h"

namespace webkind {

/// The scripts that a run has downloaded, since the pages of a site share theirs. Threads share it.
class ScriptCache {
 public:
  /// Gives null for a script that it does not have.
  [[nodiscard]] std::shared_ptr<const Resource> find(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = scripts_.find(key);
    return found == scripts_.end() ? nullptr : found->second;
  }

  void add(const std::string& key, std::shared_ptr<const Resource> script) {
    const std::scoped_lock lock(mutex_);
    const std::size_t bytes = limits::kibibyte + key.size() + script->body.size();
    if (bytes_ + bytes > limits::render_bytes) {
      scripts_.clear();
      bytes_ = 0;
    }
    bytes_ += bytes;
    scripts_[key] = std::move(script);
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Resource>> scripts_;
  std::size_t bytes_ = 0;
};

}  // namespace webkind
