#pragma once

#include <iosfwd>

#include "classify/pipeline.h"
#include "webkind/classifiers.h"

namespace webkind {

void count_record(const Record& record, RunSummary& summary);

/// Reads, classifies and writes chunks of items side by side, and keeps their order. A chunk ends
/// early where a pipe has no more at hand, so that each line gets its answer at once.
RunSummary stream_records(const Pipeline& pipeline, ItemSource& items, const OutputOptions& output,
                          std::ostream& out);

}  // namespace webkind
