#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tasks/batch.h"

namespace webkind {

/// Holds what a store keeps of one download.
struct Visit {
  FetchReport fetched;
  std::string final_url;
  /// Where there is a page, these are the charset of its header, its bytes in zstd, and their hash.
  std::string charset;
  std::string packed_html;
  std::optional<std::int64_t> content_hash;
  bool is_truncated = false;
  bool is_rendered = false;
  /// Says whether a browser has yet to draw it, as far as a crawl has seen.
  bool is_shell = false;
  /// Set where it tells this page from others at the address.
  std::string fragment;

  Record record;
  PageParts parts;

  /// Of an item whose page has been fetched, with its records: that of the page, or those of its
  /// forms. It compresses, so it belongs on a worker's thread.
  static Visit of(const Item& item, std::span<const Record> records, PageParts parts);
};

/// Says whether the item's page needs a browser and has had none. Its bytes must be shared.
bool awaits_browser(const Item& item);

/// Gives the XXH3 by which a store knows a normalised URL, or a page's bytes.
std::int64_t hash_of(std::string_view bytes);
inline std::int64_t hash_of(const Url& address) { return hash_of(address.text()); }

}  // namespace webkind
