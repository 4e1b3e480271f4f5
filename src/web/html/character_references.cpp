#include "web/html/character_references.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string>

#include "base/reused.h"
#include "base/strings.h"

namespace webkind {
namespace {

constexpr std::size_t longest_reference = 40;

struct NamedReference {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a pointer would have to be relocated at each start
  char name[33]{};
  char32_t first = 0;
  char32_t second = 0;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the list gives its own length
constexpr NamedReference named_references[] = {
#include "web/html/named_references.inc"
};

void append_character(std::string& out, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  out.append(bytes.data(), length);
}

/// By HTML's section 13.2.5.80, the numbers of the C1 controls mean what windows-1252 has there.
char32_t character_numbered(std::uint32_t number) {
  constexpr std::u32string_view windows_1252 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  if (number >= 0x80 && number < 0xA0) return windows_1252[number - 0x80];
  const bool is_surrogate = number >= 0xD800 && number < 0xE000;
  return number == 0 || number > 0x10FFFF || is_surrogate ? U'\uFFFD' : number;
}

/// Resolves the number after "&#", and returns how many bytes it took, or 0 where there is none.
std::size_t append_numbered(std::string& out, std::string_view text) {
  const bool is_hexadecimal = starts_ignoring_case(text, "x");
  std::uint32_t number = UINT32_MAX;
  const auto [end, code] = std::from_chars(text.begin() + (is_hexadecimal ? 1 : 0), text.end(),
                                           number, is_hexadecimal ? 16 : 10);
  if (code == std::errc::invalid_argument) return 0;
  append_character(out, character_numbered(number));
  return static_cast<std::size_t>(end - text.begin()) + (end != text.end() && *end == ';' ? 1 : 0);
}

/// Resolves the longest name of at least `least` bytes that starts `text`, and returns its length,
/// or 0 where there is none.
std::size_t append_named(std::string& out, std::string_view text, std::size_t least) {
  const auto name_of = [](const NamedReference& each) { return std::string_view(each.name); };
  for (; text.size() >= least; text.remove_suffix(1)) {
    const auto* found = std::ranges::lower_bound(named_references, text, {}, name_of);
    if (found == std::end(named_references) || name_of(*found) != text) continue;
    append_character(out, found->first);
    if (found->second != 0) append_character(out, found->second);
    return text.size();
  }
  return 0;
}

/// Resolves the few references that most are, without a search. Returns their length, or 0.
std::size_t append_common(std::string& out, std::string_view text) {
  const auto take = [&](std::string_view reference, std::string_view character) {
    if (!text.starts_with(reference)) return std::size_t{0};
    out += character;
    return reference.size();
  };
  return take("&amp;", "&") + take("&nbsp;", "\u00A0") + take("&quot;", "\"") + take("&lt;", "<") +
         take("&gt;", ">") + take("&rsquo;", "’");
}

/// `text` starts with its ampersand.
std::string_view reference_at(std::string_view text) {
  text = text.substr(0, longest_reference);
  std::size_t end = text.starts_with("&#") ? 2 : 1;
  while (end < text.size() && (is_letter(text[end]) || is_digit(text[end]))) ++end;
  return text.substr(0, text.substr(end).starts_with(';') ? end + 1 : end);
}

}  // namespace

std::string_view resolve_references(std::string_view text, bool is_attribute, TextArena& arena) {
  const Reused<std::string> buffer;
  std::string& out = *buffer;
  for (std::size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&')) {
    out.append(text.substr(0, at));
    if (const std::size_t length = append_common(out, text.substr(at))) {
      text.remove_prefix(at + length);
      continue;
    }
    const std::string_view reference = reference_at(text.substr(at));
    text.remove_prefix(at + reference.size());
    std::size_t taken = 0;
    if (reference.starts_with("&#")) {
      if (const std::size_t length = append_numbered(out, reference.substr(2))) taken = 2 + length;
    } else if (!is_attribute || reference.ends_with(';') || !text.starts_with('=')) {
      const std::size_t least = std::max<std::size_t>(is_attribute ? reference.size() - 1 : 0, 2);
      if (const std::size_t length = append_named(out, reference.substr(1), least))
        taken = 1 + length;
    }
    out.append(reference.substr(taken));
  }
  return arena.keep(out.append(text));
}

}  // namespace webkind
