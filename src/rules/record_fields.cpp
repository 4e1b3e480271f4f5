#include "rules/record_fields.h"

#include <array>

#include "base/strings.h"

namespace webkind {
namespace {

bool has_status(const Record& record, std::string_view value) {
  constexpr std::array names{"ok", "empty", "error"};
  return names.at(static_cast<std::size_t>(record.status)) == value;
}

}  // namespace

std::span<const RuleField> rule_fields() {
  using Value = std::string_view;
  static const std::vector<RuleField> fields{
      {"status", has_status, {"ok", "empty", "error"}},
      {"reason", [](const Record& record, Value value) { return record.reason == value; }},
      {"language", [](const Record& record, Value value) { return record.language == value; }},
      {"warning",
       [](const Record& record, Value value) { return is_among(value, record.warnings); },
       {"truncated", "bad_bytes"}},
  };
  return fields;
}

}  // namespace webkind
