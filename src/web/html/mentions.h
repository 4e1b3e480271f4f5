#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/strings.h"
#include "text/ascii_case.h"

namespace webkind {

/// Says whether `text`, in any letter case, has one of `parts`, which are in lower case.
inline bool mentions(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) {
    const auto starts_with = [&](char first) {
      for (std::size_t at = text.find(first); at != npos; at = text.find(first, at + 1)) {
        if (starts_ignoring_case(text.substr(at), part)) return true;
      }
      return false;
    };
    return starts_with(part[0]) ||
           (is_lower(part[0]) && starts_with(static_cast<char>(part[0] - 'a' + 'A')));
  });
}

}  // namespace webkind
