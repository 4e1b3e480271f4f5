#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/strings.h"

namespace webkind {

/// Appends `text` with its ASCII letters in lower case.
inline void append_lower(std::string& out, std::string_view text) {
  const std::size_t start = out.size();
  out.append(text);
  std::ranges::transform(text, out.data() + start, [](char c) { return to_lower(c); });
}

}  // namespace webkind
