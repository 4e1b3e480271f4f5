#pragma once

#include <string>
#include <vector>

#include "classify/scorer.h"

namespace webkind {

/// The words that speak for `label`, with weights that add up to one. These are the network's
/// attention where it has any, and else how far the label's log-odds fall without each word.
std::vector<DecidingWord> deciding_words(const Scorer& model, const Evidence& evidence,
                                         const std::string& label);

/// Gives `others`, if there are any, this share of the weight of `words`.
void blend_in(std::vector<DecidingWord> others, float share, std::vector<DecidingWord>& words);

/// Sorts them, and keeps as many as a person would read.
void keep_weightiest(std::vector<DecidingWord>& words);

}  // namespace webkind
