#pragma once

#include <string_view>

#include "classify/evidence.h"
#include "model/multilingual.h"

namespace webkind {

/// By the start of each of its first passages, so that one long notice cannot decide.
std::string_view language_of(const Evidence& evidence, const Multilingual& tables);

}  // namespace webkind
