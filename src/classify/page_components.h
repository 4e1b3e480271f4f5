#pragma once

#include <vector>

#include "web/page.h"
#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// A page's title, description, paragraphs and images, each with the product of the `weightings`
/// as its local weight (the pages paper, section 4.1).
std::vector<Component> components_of(const Page& page, const std::vector<Weighting>& weightings);

}  // namespace webkind
