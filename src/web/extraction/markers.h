#pragma once

#include <cstdint>
#include <string_view>

namespace webkind::extraction {

/// What a line announces that says nothing else, such as "Advertisement" or "Most read".
enum class Marker : std::uint8_t { none, advert, other_stories };

Marker marker_of(std::string_view line);

/// Says whether a paragraph only says that the site earns money from its links.
bool is_affiliate_notice(std::string_view text);

}  // namespace webkind::extraction
