#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/module.h"

namespace webkind {

/// Regular expressions that are matched together, in time that is linear in a host's length.
struct HostPatterns {
  /// Gives the place of the first expression that matches a part of the host.
  std::function<std::optional<std::size_t>(std::string_view host)> first_match;
  /// The places of those that are not valid, or would need backtracking.
  std::vector<std::size_t> refused;
};

struct Re2Module {
  static constexpr ModuleName name{"re2", "a list with regular expressions"};

  /// Throws Error, with the cause alone, where they are too many or too large.
  HostPatterns (*compile)(const std::vector<std::string>& expressions);
};

}  // namespace webkind
