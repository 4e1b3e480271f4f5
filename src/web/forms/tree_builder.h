#pragma once

#include <optional>

#include "web/forms/element_tree.h"
#include "web/html/outline.h"

namespace webkind {

/// Builds the tree of a browser that runs scripts, by HTML's section 13.2.6. It has no `head`,
/// `colgroup` or comments, which no field's place depends on. The document of a `srcdoc` is never
/// in quirks mode. Returns nothing for a page of more than `limits::form_tree_nodes`.
std::optional<ElementTree> build_tree(const Outline& page, bool is_srcdoc);

}  // namespace webkind
