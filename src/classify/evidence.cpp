#include "classify/evidence.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "classify/form_evidence.h"
#include "classify/image_sources.h"
#include "classify/page_passages.h"
#include "io/byte_stream.h"
#include "web/charset.h"
#include "web/placeholder.h"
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

OrFault<Evidence> of_text(std::string text, std::optional<Url> url = std::nullopt) {
  if (trim(text).empty()) return Fault::empty(reason::blank);
  if (text.size() > limits::document_bytes) {
    return Fault::error(reason::too_large, "the text is larger than 32 MiB");
  }
  Evidence evidence{.url = std::move(url)};
  evidence.passages.push_back({std::move(text)});
  return evidence;
}

void withhold(const std::vector<PageText>& texts, Page& page) {
  if (is_among(PageText::title, texts)) page.title.clear();
  if (is_among(PageText::description, texts)) page.description.clear();
  if (is_among(PageText::keywords, texts)) page.keywords.clear();
  if (is_among(PageText::paragraphs, texts)) page.paragraphs.clear();
  if (!is_among(PageText::alt, texts)) return;
  page.image_texts.clear();
  for (PageImage& image : page.images) image.alt.clear();
}

bool needs_pixels(const Page& page, ImageUse use) {
  constexpr std::size_t enough_text = 100;
  if (page.images.empty() || use != ImageUse::automatic) return use == ImageUse::always;
  std::size_t bytes = page.title.size() + page.description.size() + page.keywords.size();
  for (const Paragraph& paragraph : page.paragraphs) bytes += paragraph.text.size();
  for (const std::string& alt : page.image_texts) bytes += alt.size();
  return bytes < enough_text;
}

/// An item's content, wherever it came from.
struct Content {
  std::string_view bytes;
  std::string_view encoding;
  std::string_view url;
};

OrFault<Evidence> of_page(const Content& content, const Item& item,
                          const ClassifierOptions& options) {
  const bool shows_components = options.components || item.shows_components;
  const bool needs_all =
      shows_components || options.strategy != Strategy::whole || options.images == ImageUse::always;
  auto parsed =
      parse_page(content.bytes, content.encoding, needs_all ? PageDetail::all : PageDetail::topic);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  Page& page = std::get<Page>(parsed);
  const auto placeholder = placeholder_reason(page);
  Evidence evidence{.keywords = page.keywords, .shows_components = shows_components};
  withhold(options.withheld, page);
  if (needs_pixels(page, options.images))
    evidence.find_image = image_finder_of(item, content.url, page.base);
  if (placeholder) {
    // A gallery with scripts looks like a shell until its pictures are seen.
    if (placeholder != reason::script_shell || !evidence.find_image)
      return Fault::empty(*placeholder);
    evidence.placeholder = *placeholder;
    withhold({PageText::title, PageText::description, PageText::paragraphs}, page);
  }
  if (options.use_url) {
    evidence.url = usable_url(content.url);
    if (!evidence.url && contains(page.canonical_url, "//"))
      evidence.url = usable_url(page.canonical_url);
  }
  if (!options.use_url || placeholder) page.section.clear();
  if (needs_all || evidence.find_image) {
    evidence.components = components_of(page, options.weightings, !options.learned_weights.empty());
  }
  evidence.passages = passages_of(std::move(page));
  return evidence;
}

OrFault<Evidence> of_image(std::string_view bytes, const ImageEncoder& encoder) {
  auto image = decode_image(bytes, encoder.side());
  if (auto* fault = std::get_if<Fault>(&image)) return std::move(*fault);
  return Evidence{.image_features = encoder.encode(std::get<Image>(image))};
}

OrFault<Evidence> of_text_file(std::string_view bytes, const ClassifierOptions& options) {
  if (std::string room; !options.encoding.empty())
    return of_text(std::string(decode(bytes, options.encoding, room)));
  if (is_binary(bytes) || !is_utf8(bytes)) {
    return Fault::error(reason::unreadable, "not UTF-8 text; name its charset with --encoding");
  }
  return of_text(std::string(bytes));
}

Fault not_fetched() {
  return Fault::error(reason::not_fetched,
                      "the row has only an address; get its page with --fetch, or from a --store");
}

bool has_content(const Item& item) { return item.bytes || item.load || !item.path.empty(); }

/// What `parse` makes of the item's bytes, document or file. An error of a file names it.
template <class Parse>
auto of_content(const Item& item, const ClassifierOptions& options, Parse parse)
    -> decltype(parse({})) {
  if (item.bytes)
    return parse({*item.bytes, encoding_of(*item.bytes, item.charset, options), item.url});
  if (item.load) {
    auto loaded = item.load();
    if (auto* fault = std::get_if<Fault>(&loaded)) return std::move(*fault);
    const Document& document = std::get<Document>(loaded);
    return parse({document.bytes, encoding_of(document.bytes, document.charset, options),
                  document.url.empty() ? item.url : document.url});
  }
  std::optional<std::string> bytes;
  try {
    bytes = read_file(item.path, limits::document_bytes);
  } catch (const Error& error) {
    return Fault::error(reason::unreadable, error.what());
  }
  auto parsed = bytes ? parse({*bytes, options.encoding, item.url})
                      : Fault::error(reason::too_large, "larger than 32 MiB");
  if (auto* fault = std::get_if<Fault>(&parsed); fault != nullptr && !fault->message.empty()) {
    fault->message = item.path.string() + ": " + fault->message;
  }
  return parsed;
}

OrFault<std::vector<FoundForm>> forms_in(const Content& content, std::optional<std::size_t> only) {
  auto parsed = parse_forms(content.bytes, content.encoding);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  auto& [title, forms] = std::get<PageForms>(parsed);
  if (forms.empty()) return Fault::empty(reason::no_forms);
  if (only && *only >= forms.size()) {
    return Fault::error(reason::no_such_form, fmt::format("there is no form {}; the last is {}",
                                                          *only, forms.size() - 1));
  }
  std::vector<FoundForm> found;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (only.value_or(i) != i) continue;
    Evidence evidence = evidence_of(forms[i], title);
    found.push_back({i, std::move(forms[i].form), std::move(evidence)});
  }
  return found;
}

}  // namespace

std::string_view encoding_of(std::string_view bytes, std::string_view header_charset,
                             const ClassifierOptions& options) {
  return !options.encoding.empty() || charset_of_bom(bytes) ? options.encoding : header_charset;
}

OrFault<std::vector<FoundForm>> gather_forms(const Item& item, const ClassifierOptions& options) {
  if (item.fault) return *item.fault;
  if (has_content(item))
    return of_content(item, options,
                      [&](const Content& content) { return forms_in(content, item.form_index); });
  if (!item.text.empty()) return Fault::empty(reason::no_forms);
  return item.url.empty() ? Fault::empty(reason::blank) : not_fetched();
}

OrFault<Evidence> gather_evidence(const Item& item, Kind kind, const ClassifierOptions& options,
                                  const ImageEncoder* encoder) {
  if (item.fault) return *item.fault;
  if (kind == Kind::url) return of_url(item);
  if (kind == Kind::form) {
    auto forms = gather_forms(item, options);
    if (auto* fault = std::get_if<Fault>(&forms)) return std::move(*fault);
    return std::move(std::get<std::vector<FoundForm>>(forms).front().evidence);
  }
  const auto parse = [&](const Content& content) {
    if (kind == Kind::image) return of_image(content.bytes, *encoder);
    return kind == Kind::page ? of_page(content, item, options)
                              : of_text_file(content.bytes, options);
  };
  if (has_content(item) && (kind != Kind::text || item.text.empty()))
    return of_content(item, options, parse);
  if (kind == Kind::image) return Fault::empty(reason::blank);
  if (kind == Kind::page && item.text.empty() && !item.url.empty()) return not_fetched();
  return of_text(item.text,
                 kind == Kind::page && options.use_url ? usable_url(item.url) : std::nullopt);
}

}  // namespace webkind
