#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "train/learners/learner.h"

namespace webkind {

/// The linear learner's epochs: each doubles the cost of an error, so that early stopping chooses
/// the regularisation.
inline constexpr std::size_t linear_cost_steps = 7;

/// A support vector machine for each label against the rest, with the squared hinge loss, by
/// coordinate descent on its dual. A feature that leans to or from a label is regularised less.
std::unique_ptr<Learner> make_linear_learner(Selection examples, std::size_t hash_bits,
                                             std::size_t classes, std::uint64_t seed,
                                             bool is_exclusive = true);

}  // namespace webkind
