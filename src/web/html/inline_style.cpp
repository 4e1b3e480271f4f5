#include "web/html/inline_style.h"

#include <vector>

#include "web/html/mentions.h"
#include "web/html/word_filter.h"

namespace webkind {

bool Declaration::hides() const {
  if (property == "display") return value.starts_with("none");
  if (property == "visibility") return value.starts_with("hidden") || value.starts_with("collapse");
  return (property.ends_with("left") || property.ends_with("top")) && is_far_negative();
}

bool Declaration::is_far_negative() const {
  constexpr std::size_t digits_off_screen = 4;
  return value.starts_with('-') &&
         std::min(value.find_first_not_of("0123456789", 1), value.size()) > digits_off_screen;
}

bool has_hiding_style(std::string_view style) {
  static constexpr WordFilter may_hide{"none", "hidd", "coll", "-1 -2 -3 -4 -5 -6 -7 -8 -9"};
  if (may_hide.groups_in(style) == 0) return false;
  bool is_hidden = false;
  for_each_declaration(style, [&](Declaration each) { is_hidden = is_hidden || each.hides(); });
  return is_hidden;
}

bool has_class_for_wide_screens(std::string_view classes) {
  return mentions(classes, {":", "d-sm-", "d-md-", "d-lg-", "d-xl-"});
}

bool has_hiding_class(std::string_view classes) {
  static const std::vector<std::string_view> names = split(hiding_classes, " ");
  return !has_class_for_wide_screens(classes) &&
         std::ranges::any_of(split(classes, " "),
                             [](std::string_view name) { return is_among(name, names); });
}

}  // namespace webkind
