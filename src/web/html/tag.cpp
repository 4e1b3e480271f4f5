#include "web/html/tag.h"

#include "base/strings.h"
#include "web/html/character_references.h"

namespace webkind {

bool Attributes::is_named(const RawAttribute& raw, std::string_view name) const {
  return equal_ignoring_case({page_ + raw.name, page_ + raw.name_end}, name);
}

std::string_view Attributes::value_of(const RawAttribute& raw) const {
  return resolved({page_ + raw.value, raw.value_end - raw.value}, true, list_->arena);
}

void append_collapsed_text(std::string& out, const HtmlText& text) {
  const auto& [all, tidy] = text;
  if (tidy.empty()) {
    append_collapsed(out, all);
    return;
  }
  if (!out.empty() && out.back() != ' ' && tidy.begin() != all.begin()) out += ' ';
  out += tidy;
  if (tidy.end() != all.end()) out += ' ';
}

}  // namespace webkind
