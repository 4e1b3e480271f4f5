#pragma once

#include <string_view>

#include "features/documents.h"
#include "model/multilingual.h"

namespace webkind {

/// Judges by the start of each of the first passages, so that one long notice cannot decide.
/// A text without passages has no language, and gives an empty code.
std::string_view language_of(const TextDocument& text, const Multilingual& tables);

}  // namespace webkind
