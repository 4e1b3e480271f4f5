#pragma once

#include "web/html/tag.h"

namespace webkind {

/// Says how text stands out, as far as tags and inline styles tell. Style sheets are not read.
struct Look {
  bool is_bold = false;
  bool is_italic = false;
  bool is_large = false;
  bool is_coloured = false;
};

/// The look inside an element, given that around it.
Look look_of(const StartTag& tag, Look outer);

}  // namespace webkind
