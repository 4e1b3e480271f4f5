#pragma once

#include <iosfwd>

#include "webkind/annotate.h"

// The counts of a shard's rows.

namespace webkind {

void add_tally(Tally& total, Tally part);

/// Conditions are matched by their words.
void add_up(AnnotationSummary& total, const AnnotationSummary& part);

/// Writes the tallies of labels, languages, reasons and conditions, one on each line.
void write_tallies(std::ostream& out, const AnnotationSummary& counts);
void read_tallies(std::istream& in, AnnotationSummary& counts);

}  // namespace webkind
