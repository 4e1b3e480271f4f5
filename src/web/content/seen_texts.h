#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/reused.h"

namespace webkind {

/// Detects a page's repeated paragraphs, by their 64-bit hashes.
class SeenTexts {
 public:
  /// At most `count` texts may be added.
  explicit SeenTexts(std::size_t count);

  /// Returns false for a text that has been added before.
  bool add(std::string_view text);

 private:
  Reused<std::vector<std::uint64_t>> slots_;
};

}  // namespace webkind
