#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crawl/recent_hashes.h"
#include "web/content/links.h"
#include "webkind/record.h"

/// A trap is where pages stop being new: a calendar, filters that multiply, or a session's key in
/// every link.
namespace webkind {

/// The hashes by which a crawl knows what a page says.
struct PageSignature {
  /// Hashes of each paragraph and anchor text, without numbers and the words of the page's own
  /// query.
  std::vector<std::uint64_t> lines;
  /// Hashes of all the text, and of the text with its links, without possible session keys.
  std::uint64_t text = 0;
  std::uint64_t whole = 0;

  static PageSignature of(const Url& page, std::span<const Component> components,
                          std::span<const Link> links);
};

enum class Freshness : std::uint8_t {
  /// The page has a line that its site has not shown before.
  fresh,
  /// The page has no new line, though its numbers may differ.
  stale,
  /// Several earlier pages were the same in their text and their links, or very many in their text.
  copy
};

/// Says whether a path is too long or too deep, or is that of a folder that holds itself.
bool is_endless_path(const Url& address);

/// Remembers what the pages of one run have said, in fixed memory.
class TrapDetector {
 public:
  Freshness judge(const PageSignature& page);

  /// Says whether to follow a link that was found at the end of `stale_pages` pages in a row that
  /// said nothing new. It is asked once for each address.
  bool allows(const Url& link, std::size_t stale_pages);

 private:
  RecentHashes lines_{std::size_t{1} << 19U};
  RecentHashes pages_{std::size_t{1} << 17U};
  /// Counts the links of each pattern that stale pages have added.
  RecentHashes patterns_{std::size_t{1} << 15U};
};

}  // namespace webkind
