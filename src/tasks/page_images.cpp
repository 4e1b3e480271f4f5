#include "tasks/page_images.h"

#include <algorithm>

#include "base/base64.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "web/addresses/url.h"
#include "webkind/error.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> bytes_of_data_url(std::string_view url) {
  const std::size_t comma = url.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  const std::string payload = percent_decode(url.substr(comma + 1));
  return to_lower(url.substr(0, comma)).ends_with("base64") ? decode_base64(payload) : payload;
}

std::optional<std::string> bytes_beside(const fs::path& page, std::string_view address) {
  if (address.starts_with("//") || contains(address, "://")) return std::nullopt;
  std::error_code ignored;
  const fs::path folder = canonical(absolute(page, ignored).parent_path(), ignored);
  const fs::path named = percent_decode(address.substr(0, address.find_first_of("?#")));
  const fs::path file = canonical(folder / named.relative_path(), ignored);
  const bool is_inside = !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
  if (!is_inside || !is_regular_file(file, ignored)) return std::nullopt;
  try {
    return read_file(file, limits::document_bytes);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

PageImages::PageImages(const Item& item, std::string_view page_url, std::string_view base)
    : item_(&item), base_(parse_address(page_url)) {
  if (base_) base_ = resolve(*base_, base).value_or(*base_);
}

std::optional<std::string> PageImages::find(const std::string& address) {
  if (starts_ignoring_case(address, "data:")) return bytes_of_data_url(address);
  if (const auto* file = item_->path()) return bytes_beside(*file, address);
  const WebPage* page = item_->web_page();
  if (page != nullptr && !page->file.empty()) return bytes_beside(page->file, address);
  const auto there =
      page != nullptr && page->images && base_ ? resolve(*base_, address) : std::nullopt;
  if (!there) return std::nullopt;
  auto bytes = page->images->find(*there);
  if (bytes) found_.push_back({*there, *bytes});
  return bytes;
}

}  // namespace webkind
