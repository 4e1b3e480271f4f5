#pragma once

#include "webkind/options.h"

namespace webkind::command {

/// Speaks Squid's external_acl_type protocol until standard input ends. After SIGHUP it loads the
/// models and lists again, and keeps the old ones where that fails.
void answer_squid(const std::vector<std::string>& model_names, ClassifierOptions options);

}  // namespace webkind::command
