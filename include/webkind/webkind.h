#pragma once

#include <string_view>

#include "webkind/annotate.h"
#include "webkind/classifiers.h"
#include "webkind/crawl.h"
#include "webkind/error.h"
#include "webkind/export.h"
#include "webkind/formatting.h"
#include "webkind/model.h"
#include "webkind/training.h"

namespace webkind {

/// Gives the version, such as "0.3.0".
WEBKIND_API std::string_view version();

}  // namespace webkind
