#include "web/content/look.h"

#include <charconv>
#include <string>

#include "base/strings.h"
#include "web/html/inline_style.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

/// The number at the start of `text`, or 0.
double number_in(std::string_view text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// A size is large from an eighth above the usual 16 pixels.
bool is_large_size(std::string_view size) {
  if (contains(size, "large")) return true;
  if (contains(size, "em")) return number_in(size) >= 1.125;
  if (contains(size, "%")) return number_in(size) >= 112.5;
  return number_in(size) >= (contains(size, "pt") ? 13.5 : 18);
}

void apply_style(std::string_view style, Look& look) {
  for_each_declaration(style, [&](Declaration each) {
    const auto [property, value] = each;
    if (property == "font-weight")
      look.is_bold = value.starts_with("bold") || number_in(value) >= 600;
    if (property == "font" && contains(value, "bold")) look.is_bold = true;
    if (property == "font-style" || property == "font")
      look.is_italic = contains(value, "italic") || contains(value, "oblique");
    if (property == "font-size") look.is_large = is_large_size(value);
    if (property == "color") look.is_coloured = !is_among(value, Names{"black", "#000", "#000000"});
  });
}

}  // namespace

Look look_of(const StartTag& tag, Look outer) {
  const auto& [name, traits, attributes] = tag;
  Look look = outer;
  look.is_bold = look.is_bold || traits.is_bold;
  look.is_italic = look.is_italic || traits.is_italic;
  look.is_large = look.is_large || traits.is_large;
  if (name == "font") {
    if (const auto size = attributes.find("size"))
      look.is_large = size->starts_with('+') || number_in(*size) > 3;
    if (const auto colour = attributes.find("color"))
      apply_style("color:" + std::string(*colour), look);
  }
  if (const auto style = attributes.find("style")) apply_style(*style, look);
  return look;
}

}  // namespace webkind
