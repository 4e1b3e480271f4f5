#include "classify/evidence.h"

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "classify/page_passages.h"
#include "io/byte_stream.h"
#include "web/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

std::optional<Url> usable_url(std::string_view text) {
  auto parsed = parse_url(text);
  auto* url = std::get_if<Url>(&parsed);
  return url == nullptr ? std::nullopt : std::optional(std::move(*url));
}

OrFault<Evidence> of_url(const Item& item) {
  auto url = parse_url(item.url);
  if (auto* fault = std::get_if<Fault>(&url)) return std::move(*fault);
  return Evidence{.url = std::get<Url>(std::move(url))};
}

OrFault<Evidence> of_text(std::string text, std::optional<Url> url) {
  if (trim(text).empty()) return Fault::empty(reason::blank);
  if (text.size() > limits::document_bytes) {
    return Fault::error(reason::too_large, "the text is larger than 32 MiB");
  }
  Evidence evidence{.url = std::move(url)};
  evidence.passages.push_back({std::move(text)});
  return evidence;
}

OrFault<Evidence> of_page(std::string_view bytes, std::optional<Url> url,
                          const ClassifierOptions& options) {
  auto parsed = parse_page(bytes, options.encoding);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  Page& page = std::get<Page>(parsed);
  if (!options.use_url) {
    page.section.clear();
  } else if (!url && contains(page.canonical_url, "//")) {
    url = usable_url(page.canonical_url);
  }
  return Evidence{std::move(url), passages_of(std::move(page))};
}

OrFault<Evidence> of_text_file(std::string_view bytes, std::optional<Url> url,
                               const ClassifierOptions& options) {
  if (!options.encoding.empty()) return of_text(decode(bytes, options.encoding), std::move(url));
  if (is_binary(bytes) || !is_utf8(bytes)) {
    return Fault::error(reason::unreadable, "not UTF-8 text; name its charset with --encoding");
  }
  return of_text(std::string(bytes), std::move(url));
}

OrFault<Evidence> of_file(const Item& item, Kind kind, std::optional<Url> url,
                          const ClassifierOptions& options) {
  std::optional<std::string> bytes;
  try {
    bytes = read_file(item.path, limits::document_bytes);
  } catch (const Error& error) {
    return Fault::error(reason::unreadable, error.what());
  }
  OrFault<Evidence> evidence = Fault::error(reason::too_large, "larger than 32 MiB");
  if (bytes)
    evidence = (kind == Kind::page ? of_page : of_text_file)(*bytes, std::move(url), options);
  if (auto* fault = std::get_if<Fault>(&evidence); fault != nullptr && !fault->message.empty()) {
    fault->message = item.path.string() + ": " + fault->message;
  }
  return evidence;
}

}  // namespace

OrFault<Evidence> gather_evidence(const Item& item, Kind kind, const ClassifierOptions& options) {
  if (item.fault) return *item.fault;
  if (kind == Kind::url) return of_url(item);
  auto url = kind == Kind::page && options.use_url ? usable_url(item.url) : std::nullopt;
  if (item.html) return of_page(*item.html, std::move(url), options);
  if (!item.path.empty() && (kind == Kind::page || item.text.empty())) {
    return of_file(item, kind, std::move(url), options);
  }
  if (kind == Kind::page && item.text.empty() && !item.url.empty()) {
    return Fault::error(reason::not_fetched,
                        "webkind does not download pages; save this one and name the file");
  }
  return of_text(item.text, std::move(url));
}

}  // namespace webkind
