#pragma once

#include <string_view>

#include "features/passages.h"
#include "web/content/page.h"

namespace webkind {

/// A page's texts, weighted by how much they say of its topic.
Passages passages_of(const Page& page);

/// A page's metadata, the opening of its main text, and samples of all the rest.
Passages excerpt_of(const Page& page, std::string_view main_text);

}  // namespace webkind
