#pragma once

#include "features/passages.h"
#include "web/content/page.h"

namespace webkind {

/// A page's texts, weighted by how much they say of its topic.
Passages passages_of(const Page& page);

}  // namespace webkind
