#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tasks/batch.h"

namespace webkind {

/// Holds what a store keeps of one download.
struct Visit {
  FetchReport fetched;
  std::string final_url;
  std::optional<std::size_t> depth;
  /// Where there is a page, these are the charset of its header, its bytes in zstd, and their hash.
  std::string charset;
  std::string packed_html;
  std::optional<std::int64_t> content_hash;
  bool is_truncated = false;

  Record record;
  PageParts parts;
  std::vector<Record> forms;

  /// Fills in all but the results. It compresses, so it belongs on a worker's thread.
  /// The page must have been fetched.
  static Visit of(const WebPage& page);

  /// Takes the passwords out of the addresses that the results quote from the page.
  void drop_credentials();
};

/// Gives the XXH3 by which a store knows a normalised URL, or a page's bytes.
std::int64_t hash_of(std::string_view bytes);
inline std::int64_t hash_of(const Url& address) { return hash_of(address.text()); }

}  // namespace webkind
