#include "tasks/content.h"

#include "base/option_names.h"
#include "base/strings.h"
#include "formats/byte_stream.h"
#include "web/charset.h"
#include "web/mhtml.h"

namespace webkind {

OrFault<ItemBytes> ItemBytes::of(const Item& item, const ClassifierOptions& options) {
  ItemBytes content;
  content.url_ = item.url;
  content.warnings_ = item.warnings;
  std::string charset;
  if (const auto* given = std::get_if<GivenBytes>(&item.content)) {
    content.given_ = given->bytes;
    charset = given->charset;
  } else if (const WebPage* page = item.web_page()) {
    auto decoded = page->decoded();
    if (auto* fault = std::get_if<Fault>(&decoded)) return std::move(*fault);
    content.owned_ = std::move(std::get<PageBytes>(decoded).bytes);
    charset = std::move(std::get<PageBytes>(decoded).charset);
    if (std::get<PageBytes>(decoded).is_truncated) content.warnings_.is_truncated = true;
    if (!page->final_url.empty()) content.url_ = page->final_url;
  } else if (auto fault = content.read(*item.path())) {
    return std::move(*fault);
  }
  if (auto mhtml = read_mhtml(content.bytes())) {
    if (auto* fault = std::get_if<Fault>(&*mhtml)) {
      if (item.path() != nullptr) fault->message.insert(0, item.path()->string() + ": ");
      return std::move(*fault);
    }
    auto& saved = std::get<SavedPage>(*mhtml);
    content.given_ = {};
    content.owned_ = std::move(saved.html);
    charset = std::move(saved.charset);
    if (content.url_.empty()) content.url_ = std::move(saved.url);
    if (saved.is_truncated) content.warnings_.is_truncated = true;
  }
  content.encoding_ = encoding_of(content.bytes(), charset, options);
  return content;
}

std::optional<Fault> ItemBytes::read(const std::filesystem::path& path) {
  try {
    if (!read_file(path, limits::document_bytes, owned_))
      return Fault::error(reason::too_large, path.string() + ": larger than 32 MiB");
  } catch (const TruncatedStream& error) {
    if (owned_.empty()) return Fault::error(reason::unreadable, error.what());
    warnings_.is_truncated = true;
  } catch (const Error& error) {
    return Fault::error(reason::unreadable, error.what());
  }
  return std::nullopt;
}

std::string_view encoding_of(std::string_view bytes, std::string_view header_charset,
                             const ClassifierOptions& options) {
  return !options.encoding.empty() || charset_of_bom(bytes) ? options.encoding : header_charset;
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
