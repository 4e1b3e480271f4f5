#pragma once

#include <optional>
#include <string_view>

#include "fetch/downloader.h"
#include "tasks/item.h"

namespace webkind {

/// A page before any script has run, with all that a browser needs to draw it.
struct PlainPage {
  /// Its charset is the one that the page is read in.
  PageBytes body;
  std::optional<Url> address;
  std::string fragment;
  /// The head of its response, if it has just been fetched.
  std::string head;
  /// What it was fetched with. A saved page has none.
  std::optional<Request> request;

  /// Each gives nothing for a page that is not to be drawn, or that cannot be read. `encoding` is
  /// the charset that the user forces, if any.
  static std::optional<PlainPage> to_draw(const Item& item, Rendering when,
                                          std::string_view encoding = {});
  static std::optional<PlainPage> to_draw(const Download& download, const Request& request,
                                          const FetchOptions& options, std::string_view encoding);
};

}  // namespace webkind
