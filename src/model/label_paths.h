#pragma once

#include <string_view>

// In a tree, a label is the path of names from its root, such as "Sports > Tennis".

namespace webkind {

inline constexpr std::string_view path_separator = " > ";

/// Gives the path of a label's parent, which is empty for a root.
constexpr std::string_view parent_of(std::string_view path) {
  const std::size_t end = path.rfind(path_separator);
  return end == std::string_view::npos ? "" : path.substr(0, end);
}

constexpr std::string_view last_name_of(std::string_view path) {
  const std::string_view parent = parent_of(path);
  return parent.empty() ? path : path.substr(parent.size() + path_separator.size());
}

constexpr bool lies_within(std::string_view path, std::string_view ancestor) {
  return path.starts_with(ancestor) && path.substr(ancestor.size()).starts_with(path_separator);
}

}  // namespace webkind
