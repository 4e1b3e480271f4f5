#pragma once

#include "webkind/record.h"

namespace webkind {

/// Gives `page` with only the few of these components that spoke most for its first label. The
/// weightiest comes first, and each is cut short.
Record with_deciding_components(const Record& page, const std::vector<Component>& components);

}  // namespace webkind
