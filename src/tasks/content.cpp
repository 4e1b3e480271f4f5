#include "tasks/content.h"

#include "base/option_names.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "web/html/mhtml.h"

namespace webkind {

OrFault<ItemBytes> ItemBytes::of(const Item& item, const ReadingOptions& options) {
  ItemBytes content;
  content.url_ = item.url;
  content.warnings_ = item.warnings;
  content.forced_charset_ = options.encoding;
  if (const auto* given = std::get_if<GivenBytes>(&item.content)) {
    content.bytes_ = given->bytes;
    content.header_charset_ = given->charset;
  } else if (const WebPage* page = item.web_page();
             auto fault = page == nullptr ? content.read(*item.path()) : content.read(*page)) {
    return std::move(*fault);
  }
  auto fault = content.unpack_mhtml();
  if (!fault) return content;
  name_file(item, *fault);
  return std::move(*fault);
}

const OrFault<Html>& ItemBytes::html() {
  if (!html_) html_ = Html::of(bytes_, {forced_charset_, header_charset_}, warnings_);
  return *html_;
}

std::optional<Fault> ItemBytes::read(const std::filesystem::path& path) {
  try {
    if (!read_file(path, limits::document_bytes, *owned_))
      return Fault::error(reason::too_large, path.string() + ": larger than 32 MiB");
  } catch (const TruncatedStream& error) {
    if (owned_->empty()) return Fault::error(reason::unreadable, error.what());
    warnings_.is_truncated = true;
  } catch (const Error& error) {
    return Fault::error(reason::unreadable, error.what());
  }
  bytes_ = *owned_;
  return std::nullopt;
}

std::optional<Fault> ItemBytes::read(const WebPage& page) {
  const auto* plain = std::get_if<PageBytes>(&page.body);
  OrFault<PageBytes> decoded;
  if (plain != nullptr) {
    bytes_ = plain->bytes;
  } else {
    const auto* response = std::get_if<HttpResponse>(&page.body);
    bool equals_body = false;
    decoded = response == nullptr ? page.decoded() : response->decoded(page.limit, equals_body);
    if (auto* fault = std::get_if<Fault>(&decoded)) return std::move(*fault);
    plain = &std::get<PageBytes>(decoded);
    if (equals_body) {
      bytes_ = response->body;
    } else {
      own(std::move(std::get<PageBytes>(decoded).bytes));
    }
  }
  header_charset_ = plain->charset;
  // A browser writes UTF-8, whatever charset it has read.
  if (page.is_rendered) forced_charset_ = {};
  if (plain->is_truncated) warnings_.is_truncated = true;
  if (!page.final_url.empty()) url_ = page.final_url;
  return std::nullopt;
}

std::optional<Fault> ItemBytes::unpack_mhtml() {
  auto mhtml = read_mhtml(bytes_);
  if (!mhtml) return std::nullopt;
  if (auto* fault = std::get_if<Fault>(&*mhtml)) return std::move(*fault);
  auto& saved = std::get<SavedPage>(*mhtml);
  own(std::move(saved.html));
  header_charset_ = std::move(saved.charset);
  if (url_.empty()) url_ = std::move(saved.url);
  if (saved.is_truncated) warnings_.is_truncated = true;
  return std::nullopt;
}

std::shared_ptr<ItemBytes> share_bytes(Item& item, const ReadingOptions& options) {
  if (item.shared_bytes || item.fault || !item.has_bytes()) return item.shared_bytes;
  auto opened = ItemBytes::of(item, options);
  if (auto* bytes = std::get_if<ItemBytes>(&opened))
    item.shared_bytes = std::make_shared<ItemBytes>(std::move(*bytes));
  return item.shared_bytes;
}

void name_file(const Item& item, Fault& fault) {
  if (!fault.message.empty() && item.path() != nullptr)
    fault.message.insert(0, item.path()->string() + ": ");
}

std::optional<Url> usable_url(std::string_view text) {
  auto parsed = parse_url(text);
  auto* url = std::get_if<Url>(&parsed);
  return url == nullptr ? std::nullopt : std::optional(std::move(*url));
}

std::optional<Fault> fault_of_text(std::string_view text) {
  if (trim(text).empty()) return Fault::empty(reason::blank);
  if (text.size() <= limits::document_bytes) return std::nullopt;
  return Fault::error(reason::too_large, "the text is larger than 32 MiB");
}

Fault not_fetched() {
  return Fault::error(
      reason::not_fetched,
      with_options(
          "the row has only an address; get its page with `fetch_rows`, or from a `store`"));
}

}  // namespace webkind
