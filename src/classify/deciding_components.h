#pragma once

#include "webkind/record.h"

namespace webkind {

/// `page` with only the few paragraphs and images that spoke most for its first label, the
/// weightiest first and each cut short.
Record with_deciding_components(const Record& page);

}  // namespace webkind
