#pragma once

#include <string_view>
#include <utility>

#include "web/content/page.h"
#include "web/html/html.h"

namespace webkind {

/// Throws for bytes that are no page. They must outlive the result.
inline Html html_in(std::string_view bytes, std::string_view encoding = {}) {
  Warnings warnings;
  return std::get<Html>(Html::of(bytes, {.forced = encoding}, warnings));
}

inline OrFault<Page> page_or_fault(std::string_view bytes, std::string_view encoding = {},
                                   PageDetail detail = PageDetail::all) {
  Warnings warnings;
  const auto html = Html::of(bytes, {.forced = encoding}, warnings);
  if (const auto* fault = std::get_if<Fault>(&html)) return *fault;
  const auto page = parse_page(std::get<Html>(html), detail);
  if (const auto* fault = std::get_if<Fault>(&page)) return *fault;
  return std::move(*std::get<Reused<Page>>(page));
}

}  // namespace webkind
