#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "web/forms/form_outline.h"

namespace webkind {

/// Finds the runs of `pieces` that a person would take for one form each: inputs that stand close
/// together, with the texts before them and the button after them. No two runs overlap.
std::vector<std::span<const FormPiece>> group_fields(std::span<const FormPiece> pieces);

}  // namespace webkind
