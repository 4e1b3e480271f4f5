#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/reused.h"
#include "base/strings.h"
#include "text/ascii_case.h"

// What an element's `style` and `class` say of how it is shown. No style sheet is read.
namespace webkind {

/// Both parts are trimmed and in lower case.
struct Declaration {
  /// Says whether it takes the element out of the page, or moves it far off the screen.
  [[nodiscard]] bool hides() const;
  /// Says whether its value is a negative length of four digits or more.
  [[nodiscard]] bool is_far_negative() const;

  std::string_view property;
  std::string_view value;
};

template <class Visit>
void for_each_declaration(std::string_view style, Visit visit) {
  const Reused<std::string> lower;
  append_lower(*lower, style);
  for (std::string_view rest = *lower; !rest.empty();) {
    const std::string_view rule = rest.substr(0, rest.find(';'));
    rest.remove_prefix(std::min(rule.size() + 1, rest.size()));
    if (const std::size_t colon = rule.find(':'); colon != npos)
      visit(Declaration{trim(rule.substr(0, colon)), trim(rule.substr(colon + 1))});
  }
}

bool has_hiding_style(std::string_view style);

/// The classes by which the common frameworks hide an element, between spaces.
inline constexpr std::string_view hiding_classes = "hidden hide d-none is-hidden";
/// Tailwind and Bootstrap show a hidden element again on wider screens, by another class.
bool has_class_for_wide_screens(std::string_view classes);
bool has_hiding_class(std::string_view classes);

}  // namespace webkind
