#include "tasks/web_page.h"

#include "formats/streams/decompressors.h"

namespace webkind {

OrFault<PageBytes> WebPage::decoded() const {
  if (const auto* fault = std::get_if<Fault>(&body)) return *fault;
  if (const auto* response = std::get_if<HttpResponse>(&body)) return response->decoded(limit);
  if (const auto* page = std::get_if<PageBytes>(&body)) return *page;
  const auto& [packed, name] = std::get<CompressedPage>(body);
  Decompressed html = decompress(Compression::zstd, packed.bytes, limit);
  if (!html.is_whole) return Fault::error(reason::unreadable, name + " is damaged");
  return PageBytes{std::move(html.bytes), packed.charset, packed.is_truncated};
}

}  // namespace webkind
