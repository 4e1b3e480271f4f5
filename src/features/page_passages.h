#pragma once

#include <vector>

#include "features/documents.h"
#include "web/page.h"

namespace webkind {

/// A page's texts, weighted by how much they say of its topic.
std::vector<Passage> passages_of(Page page);

}  // namespace webkind
