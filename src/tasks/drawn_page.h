#pragma once

#include <variant>

#include "base/strings.h"
#include "tasks/item.h"
#include "web/content/gaps.h"

namespace webkind {

/// Says in the record that a browser drew the item's page, if one did, and what was kept from it.
inline void mark_if_drawn(const Item& item, Record& record) {
  if (!item.is_rendered()) return;
  record.is_rendered = true;
  const auto decoded = item.web_page()->decoded();
  const auto* page = std::get_if<PageBytes>(&decoded);
  if (page == nullptr) return;
  for (const std::string_view code : gaps_noted_in(page->bytes)) {
    if (!is_among(code, record.warnings)) record.warnings.emplace_back(code);
  }
}

}  // namespace webkind
