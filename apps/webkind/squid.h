#pragma once

#include <iosfwd>

#include "webkind/classifiers.h"

namespace webkind::command {

/// Speaks Squid's external_acl_type protocol until `in` ends. The classifier must have a filter.
void answer_squid(const UrlClassifier& classifier, std::istream& in, std::ostream& out);

}  // namespace webkind::command
