#pragma once

#include <optional>
#include <string_view>

#include "base/fault.h"
#include "features/documents.h"
#include "model/multilingual.h"
#include "predict/predictor.h"
#include "text/text_profile.h"

// What the tasks for texts and for pages find out before any model reads.

namespace webkind {

/// Detects the language once for all models.
Language detect_language(TextDocument& text, const Multilingual& tables);
/// Does so, and puts it into the record.
void add_language(TextDocument& text, const Multilingual& tables, Record& record);

/// Also warns of a garbled text.
void add_word_counts(const TextProfile& profile, Record& record);

/// Gives the reason why a plain text gets no label: it is encoded data, or what is left of a wall
/// or the like. Where no model is a shipped one there is none, since a user's model may be meant
/// for just such texts.
std::optional<Fault> junk_in(std::string_view text, const TextProfile& profile,
                             const Predictors& models);

}  // namespace webkind
