#include "base/suggestion.h"

#include <algorithm>
#include <vector>

#include "base/strings.h"

namespace webkind {
namespace {

/// Nobody types a longer name, and comparing takes the square of the length.
constexpr std::size_t longest_name = 100;

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> rows(3 * width);
  const auto distance = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return rows[(i % 3 * width) + j];
  };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        distance(i, j) = i + j;
        continue;
      }
      distance(i, j) = std::min({distance(i - 1, j) + 1, distance(i, j - 1) + 1,
                                 distance(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        distance(i, j) = std::min(distance(i, j), distance(i - 2, j - 2) + 1);
      }
    }
  }
  return distance(a.size(), b.size());
}

std::string did_you_mean(std::string_view mistyped, std::span<const std::string> names) {
  const std::string typed = to_lower(mistyped.substr(0, longest_name));
  const std::size_t most = std::clamp<std::size_t>(typed.size() / 3, 1, 3);
  std::size_t least = most + 1;
  std::string_view nearest;
  for (const std::string& name : names) {
    const std::string lower = to_lower(name.substr(0, longest_name));
    std::size_t distance = edit_distance(typed, lower);
    if (typed.size() > 3 && contains(lower, typed)) distance = std::min(distance, most);
    if (distance >= least) continue;
    least = distance;
    nearest = name;
  }
  return nearest.empty() ? "" : "; did you mean '" + std::string(nearest) + "'?";
}

}  // namespace webkind
