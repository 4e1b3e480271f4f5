#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "web/html/html.h"

namespace webkind {

/// The codes in a record's `warnings` that say why a part of a page may be missing.
namespace gap {
inline constexpr std::string_view script_shell = reason::script_shell;
inline constexpr std::string_view unread_frame = "unread_frame";
inline constexpr std::string_view post_refused = "post_refused";
inline constexpr std::string_view request_failed = "request_failed";
inline constexpr std::string_view cookie_dropped = "cookie_dropped";

inline constexpr std::array all{script_shell, unread_frame, post_refused, request_failed,
                                cookie_dropped};
}  // namespace gap

/// Says whether a frame's document lies at another address, and a person could fill in a form
/// there.
bool is_unread_frame(const StartTag& tag);
bool has_unread_frame(const Html& html);

/// Ends a drawn page with a comment that lists its gaps, so that every stored copy has them too.
void append_gaps(std::string& drawn, std::span<const std::string_view> gaps);
std::vector<std::string_view> gaps_noted_in(std::string_view drawn);

}  // namespace webkind
