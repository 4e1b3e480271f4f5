#include "tasks/item.h"

#include <algorithm>

#include "base/files.h"
#include "base/limits.h"
#include "formats/streams/byte_stream.h"

namespace webkind {
namespace {

std::size_t bytes_in_body(const WebPage& page) {
  if (const auto* sent = std::get_if<HttpResponse>(&page.body))
    return sent->head.size() + sent->body.size();
  if (const auto* stored = std::get_if<CompressedPage>(&page.body))
    return stored->packed.bytes.size();
  const auto* plain = std::get_if<PageBytes>(&page.body);
  return plain == nullptr ? 0 : plain->bytes.size();
}

/// A compressed file may unpack to any size, so it counts as enough to end a batch.
std::size_t bytes_in_file(const std::filesystem::path& path) {
  return std::clamp<std::size_t>(FileStamp::of(path).size,
                                 has_compression_suffix(path) ? limits::batch_bytes : 0,
                                 limits::document_bytes);
}

}  // namespace

std::size_t Item::bytes() const {
  std::size_t sum = url.size() + name.size() + text().size();
  for (const Column& column : columns)
    sum += sizeof column + column.name.size() + column.value.size();
  if (const WebPage* page = web_page()) sum += bytes_in_body(*page);
  if (const auto* file = path()) sum += bytes_in_file(*file);
  return sum;
}

}  // namespace webkind
