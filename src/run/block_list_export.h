#pragma once

#include <iosfwd>

#include "run/pipeline.h"

namespace webkind {

/// Writes a block list that does to each host what the pipeline's filter does. The hosts are those
/// of the input or, under `from_table`, all that the tables and the user's lists name. A block list
/// cannot name a path, so a host is judged alone, and a warning counts the entries that are no
/// host. Throws UsageError unless the task is for URLs and the options say what to block.
RunSummary export_block_list(const Pipeline& pipeline, const InputOptions& input,
                             const OutputOptions& output, std::ostream& out);

}  // namespace webkind
