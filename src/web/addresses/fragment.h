#pragma once

#include <string>
#include <string_view>

#include "base/strings.h"
#include "web/addresses/url.h"

namespace webkind {

/// Gives the fragment of a written URL with its "#", or an empty string. No server gets it, but a
/// page's scripts may draw another view for each.
inline std::string fragment_of(std::string_view text) {
  text = bare_url(text);
  const std::size_t start = text.find('#');
  return start == npos || start + 1 == text.size() ? "" : std::string(text.substr(start));
}

/// Says whether a fragment is written as routers write a view, and so is no place within a page.
inline bool is_route(std::string_view fragment) {
  return fragment.starts_with("#/") || fragment.starts_with("#!");
}

}  // namespace webkind
