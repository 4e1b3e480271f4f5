#include "store/visit.h"

#include <xxhash.h>

#include "formats/decompressors.h"

namespace webkind {

std::int64_t hash_of(std::string_view bytes) {
  return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

Visit Visit::of(const WebPage& page) {
  Visit visit{.fetched = page.fetched.value_or(FetchReport()), .final_url = page.final_url};
  const auto decoded = page.decoded();
  if (const auto* html = std::get_if<PageBytes>(&decoded)) {
    visit.charset = html->charset;
    visit.packed_html = compress(Compression::zstd, html->bytes);
    visit.content_hash = hash_of(html->bytes);
  }
  return visit;
}

}  // namespace webkind
