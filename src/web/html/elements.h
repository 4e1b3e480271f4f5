#pragma once

#include <string_view>

namespace webkind {

/// What HTML says of an element, as far as reading text goes.
struct ElementTraits {
  /// Text flows through the element, so it does not end a paragraph.
  bool is_inline = false;
  /// The element has no content and no end tag.
  bool is_void = false;
  /// A start tag of the same name closes it, as with li and p.
  bool is_closed_by_sibling = false;
  bool is_heading = false;
  bool is_bold = false;
  bool is_italic = false;
  bool is_large = false;
  /// The element's content is not shown as text.
  bool is_unseen = false;
  bool is_boilerplate = false;
  /// The element holds main content, whatever is around it.
  bool is_main = false;
};

/// `name` is in lower case.
const ElementTraits& traits_of(std::string_view name);

}  // namespace webkind
