#include "tasks/text_facts.h"

#include <algorithm>

#include "base/strings.h"
#include "features/language.h"
#include "web/content/text_placeholder.h"

namespace webkind {

Language detect_language(TextDocument& text, const Multilingual& tables) {
  const Language language = language_of(text, tables);
  text.language = language.code;
  text.is_language_sampled = true;
  return language;
}

void add_language(TextDocument& text, const Multilingual& tables, Record& record) {
  const auto [code, score] = detect_language(text, tables);
  record.language = code;
  if (!code.empty()) record.language_score = score;
}

void add_word_counts(const TextProfile& profile, Record& record) {
  record.words = profile.words;
  record.repetition = profile.repetition;
  if (profile.is_garbled && !is_among("bad_bytes", record.warnings))
    Warnings{.has_bad_bytes = true}.mark(record);
}

std::optional<Fault> junk_in(std::string_view text, const TextProfile& profile,
                             const Predictors& models) {
  if (std::ranges::none_of(models, [](const auto& model) { return model->info()->is_shipped; }))
    return std::nullopt;
  if (profile.is_encoded) return Fault::empty(reason::no_words);
  const auto placeholder = placeholder_reason_of_text(text);
  return placeholder ? std::optional(Fault::empty(*placeholder)) : std::nullopt;
}

}  // namespace webkind
