#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace webkind {

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

bool is_utf8(std::string_view bytes);

/// Says whether `bytes` start with more control characters than a stray one in text would explain.
bool is_binary(std::string_view bytes);

/// `bytes` in the charset that ICU knows as `charset`, as UTF-8. Bad bytes become U+FFFD.
/// Throws UsageError for an unknown charset.
std::string to_utf8(std::string_view bytes, const std::string& charset = "UTF-8");

enum class Decoded : std::uint8_t { all, all_but_last_character, partly };

/// As `to_utf8`, but appends to `text`, and says how much of `bytes` decoded. The last character
/// is set apart only where the bytes end within it.
Decoded append_utf8(std::string& text, std::string_view bytes, const std::string& charset);

/// The character at `position`, which moves past it. Bad bytes give U+FFFD.
std::int32_t take_character(std::string_view text, std::size_t& position);

/// Gives `text` without the spaces of any kind around it, those of no width included.
std::string_view trim_unicode(std::string_view text);

/// The first `count` characters of UTF-8 `text`.
std::string_view first_characters(std::string_view text, std::size_t count);

std::size_t count_characters(std::string_view text);

}  // namespace webkind
