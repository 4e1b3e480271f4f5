#pragma once

#include <iosfwd>

#include "classify/pipeline.h"
#include "webkind/classifiers.h"

namespace webkind {

/// Writes each host that matches once. A block list cannot name a path, so a host is judged alone.
RunSummary write_block_list(const Pipeline& pipeline, ItemSource& items,
                            const OutputOptions& output, std::ostream& out);

}  // namespace webkind
