#pragma once

#include <string_view>

#include "webkind/classifiers.h"
#include "webkind/crawl.h"
#include "webkind/error.h"
#include "webkind/formatting.h"
#include "webkind/model.h"
#include "webkind/training.h"

namespace webkind {

/// Such as "0.1.0".
std::string_view version();

}  // namespace webkind
