#include "rules/record_fields.h"

#include <unicode/uloc.h>

#include "base/fault.h"
#include "base/strings.h"
#include "record/schema.h"
#include "web/content/gaps.h"

namespace webkind {
namespace {

bool has_status(const Record& record, std::string_view value) {
  return name_of(record.status) == value;
}

/// ICU's two-letter codes are those of ISO 639-1.
std::vector<std::string> language_codes() {
  std::vector<std::string> codes{"und", "en"};
  for (const char* const* code = uloc_getISOLanguages(); *code != nullptr; ++code) {
    if (std::string_view(*code).size() == 2) codes.emplace_back(*code);
  }
  return codes;
}

std::vector<std::string> warning_codes() {
  std::vector<std::string> codes{"truncated", "bad_bytes"};
  for (const std::string_view code : gap::all) codes.emplace_back(code);
  return codes;
}

}  // namespace

std::span<const RuleField> rule_fields() {
  using Value = std::string_view;
  static const std::vector<RuleField> fields{
      {"status", has_status, {"ok", "empty", "error"}},
      {"reason",
       [](const Record& record, Value value) { return record.reason == value; },
       {reason::all.begin(), reason::all.end()}},
      {"language", [](const Record& record, Value value) { return record.language == value; },
       language_codes()},
      {"warning",
       [](const Record& record, Value value) { return is_among(value, record.warnings); },
       warning_codes()},
      {.name = "language_score",
       .number = [](const Record& record) { return record.language_score.value_or(0); }},
      {.name = "words",
       .number = [](const Record& record) { return static_cast<float>(record.words.value_or(0)); },
       .needs_text = true},
      {.name = "repetition",
       .number = [](const Record& record) { return record.repetition.value_or(0); },
       .needs_text = true},
  };
  return fields;
}

}  // namespace webkind
