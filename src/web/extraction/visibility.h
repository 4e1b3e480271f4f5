#pragma once

#include <string_view>

#include "web/extraction/layout.h"
#include "web/html/tag.h"

namespace webkind::extraction {

ClassRole role_of_classes(std::string_view classes);

/// What an element's own attributes say of how it is shown.
struct Display {
  /// They hide it, clip it away or move it off the screen.
  bool is_hidden = false;
  bool keeps_lines = false;
  bool is_monospace = false;
};

Display display_of(const Attributes& attributes);

/// Says whether a hidden element is one that a click shows, such as a tab or a folded answer.
bool is_folded(const Attributes& attributes);

/// Says whether the layout's last block is one under which a click unfolds an answer. `is_toggle`
/// says whether its markup tells that it unfolds something.
bool ends_with_question(const Layout& layout, bool is_toggle);

/// Says whether a box, or the one around it, is a post in a forum.
bool is_in_post(const Layout& layout, const Box& box);

/// Marks the blocks of hidden boxes. A box with most of the page's prose only waits for a script.
void mark_hidden_blocks(Layout& layout);

}  // namespace webkind::extraction
