#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "web/content/page.h"

namespace webkind {

/// No placeholder has this many characters of running text.
inline constexpr std::size_t short_page = 1500;

/// Says whether a text is about cookies or consent to them, in any of the languages of the signs.
bool speaks_of_consent(std::string_view text);

/// Gives the reason code for a page that only stands in for content, such as a parked domain, a
/// wall or an error. A page with much to read is never one, whatever it says.
std::optional<std::string_view> placeholder_reason(const Page& page);

}  // namespace webkind
