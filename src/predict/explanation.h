#pragma once

#include <functional>
#include <span>
#include <vector>

#include "features/document_tokens.h"

namespace webkind {

/// Gives each word with its share of a network's attention.
std::vector<DecidingWord> explain_by_attention(const Tokens& tokens,
                                               const std::vector<float>& attention);

/// Gives the words without which a label's log-odds fall, each with its share of all those falls.
std::vector<DecidingWord> explain_by_leaving_out(
    const Tokens& tokens, const std::function<double(const Tokens&)>& log_odds_of);

/// Empty scores stand for no evidence, where all labels are as likely.
double log_odds(std::span<const float> scores, std::size_t label, std::size_t labels);

/// Gives `others`, if there are any, this share of the weight of `words`.
void blend_in(std::vector<DecidingWord> others, float share, std::vector<DecidingWord>& words);

/// Sorts the words by weight, and keeps as many as a person would read.
void keep_weightiest(std::vector<DecidingWord>& words);

}  // namespace webkind
