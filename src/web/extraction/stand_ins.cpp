#include "web/extraction/stand_ins.h"

#include <algorithm>

#include "base/strings.h"
#include "web/html/mentions.h"

namespace webkind::extraction {

std::string_view emoji_of_image(const Attributes& attributes) {
  constexpr std::size_t longest_emoji = 32;
  const std::string_view alt = attributes["alt"];
  // These are U+2600 to U+27BF, and U+1F000 to U+1FFFF.
  const bool starts_as_emoji = (alt >= "\u2600" && alt < "\u27C0") || alt.starts_with("\xF0\x9F");
  const auto is_plain = [](char c) { return is_ascii(c); };
  return starts_as_emoji && alt.size() <= longest_emoji && std::ranges::none_of(alt, is_plain) ? alt
                                                                                               : "";
}

std::string_view label_of_icon(const StartTag& tag) {
  const Element element = tag.traits.element;
  if (element != "img" && element != "svg" && element != "i" && element != "span") return {};
  for (const std::string_view name : {"alt", "aria-label", "title"}) {
    if (const std::string_view label = trim(tag.attributes[name]); !label.empty()) return label;
  }
  const std::string_view classes = tag.attributes["class"];
  if (mentions(classes, {"fa-check", "icon-check", "bi-check", "lucide-check"})) return "✓";
  return mentions(classes, {"fa-times", "fa-xmark", "icon-cross", "bi-x", "lucide-x"}) ? "✗" : "";
}

}  // namespace webkind::extraction
