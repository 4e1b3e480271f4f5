#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "train/data/dataset.h"

namespace webkind {

std::size_t count_groups(std::span<const Sample* const> samples);

/// The fold of each sample. A group is never divided, each label is spread as evenly as that
/// allows, and no fold is empty if there are `folds` groups. The largest groups come first.
std::vector<std::size_t> assign_folds(std::span<const Sample* const> samples, std::size_t folds,
                                      std::uint64_t seed);

}  // namespace webkind
