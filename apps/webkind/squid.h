#pragma once

#include <string_view>
#include "reply_cache.h"
#include "webkind/classifiers.h"
#include "webkind/options.h"

namespace webkind::command {

/// Keeps SIGHUP from ending the process. One that comes early waits until it can be taken.
void hold_back_sighup();

/// Gives a line of reply for each line of Squid's.
std::string replies_to(const UrlClassifier& classifier, ReplyCache& cache, std::string_view lines);

/// Speaks Squid's external_acl_type protocol until standard input ends. After SIGHUP it loads the
/// models and lists again, and keeps the old ones where that fails.
void answer_squid(const std::vector<std::string>& model_names, ClassifierOptions options);

}  // namespace webkind::command
