#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/fault.h"
#include "web/html/outline.h"

namespace webkind {

/// ICU's name for the charset that browsers mean by `label` (WHATWG Encoding, section 4.2).
std::optional<std::string> charset_of_label(std::string_view label);

/// Gives the name of the charset with this label. Throws UsageError for an unknown label.
std::string require_charset(std::string_view label);

/// Says whether a Content-Type is that of HTML.
bool is_html_type(std::string_view content_type);

/// Gives the charset of a Content-Type such as "text/html; charset=koi8-r".
std::optional<std::string> charset_of_content_type(std::string_view content_type);

std::optional<std::string> charset_of_bom(std::string_view bytes);

/// The charset of a byte order mark, else of a meta tag or XML declaration. The outline is that of
/// the page's bytes as they came.
std::optional<std::string> declared_charset(const Outline& outline);

/// `bytes` as UTF-8 without a byte order mark: where they are, or in `buffer` if they have to be
/// converted. Throws UsageError for an unknown `label`. Bad bytes are noted in `warnings`, except
/// for the half character in which a truncated item ends.
std::string_view decode(std::string_view bytes, std::string_view label, std::string& buffer,
                        Warnings& warnings);

/// Converts UTF-8 to a page's charset. A character that this lacks becomes a reference such as
/// "&#9731;", as in a browser. Returns nothing where ICU lacks the charset.
std::optional<std::string> in_charset(std::string_view text, const std::string& charset);

}  // namespace webkind
