#include "tasks/page_parser.h"

#include "base/strings.h"
#include "base/utf8.h"
#include "features/page_passages.h"
#include "tasks/content.h"
#include "web/content/placeholder.h"
#include "web/extraction/main_text.h"

namespace webkind {
namespace {

/// A page's main text in the forms that a run needs.
struct MainTexts {
  MainTexts() = default;
  MainTexts(const MainText& text, const PageOptions& options)
      : plain(text.render(TextFormat::plain)),
        markdown(options.markdown ? text.render(TextFormat::markdown) : ""),
        is_long(text.has_prose(short_page)) {}

  std::string plain;
  std::string markdown;
  bool is_long = false;
};

void add_main_text(const PageParser& parser, const Page& page, MainTexts text,
                   PageDocument& document) {
  const PageOptions& options = *parser.options;
  const bool is_read =
      !is_among(PageText::paragraphs, options.withheld) && document.placeholder.empty();
  if (parser.with_excerpt && is_read && !text.plain.empty()) {
    document.excerpt.emplace().passages = excerpt_of(page, text.plain);
    document.excerpt->address = document.address;
  }
  if (options.main_text)
    document.main_text = std::move(options.markdown ? text.markdown : text.plain);
}

void withhold(const std::vector<PageText>& texts, Page& page) {
  if (is_among(PageText::title, texts)) page.title.clear();
  if (is_among(PageText::description, texts)) page.description.clear();
  if (is_among(PageText::keywords, texts)) page.keywords.clear();
  if (is_among(PageText::paragraphs, texts)) page.paragraphs.clear();
  if (!is_among(PageText::alt, texts)) return;
  page.image_texts.clear();
  for (PageImage& image : page.images) image.alt = {};
}

bool needs_pixels(const Page& page, ImageUse use) {
  constexpr std::size_t enough_text = 100;
  if (page.images.empty() || use != ImageUse::automatic) return use == ImageUse::always;
  std::size_t bytes = page.title.size() + page.description.size() + page.keywords.size();
  for (const Paragraph& paragraph : page.paragraphs) bytes += paragraph.text.size();
  for (const std::string_view alt : page.image_texts) bytes += alt.size();
  return bytes < enough_text;
}

ImageUse image_use_of(const PageParser& parser) {
  return parser.pixels == nullptr ? ImageUse::never : parser.options->images;
}

bool needs_components(const PageParser& parser) {
  return parser.shows_components || parser.options->is_combined ||
         image_use_of(parser) == ImageUse::always;
}

/// Gives the document its passages, components and images, or gives the fault of a placeholder.
std::optional<Fault> read_body(const PageParser& parser, const Item& item, std::string_view url,
                               Page& page, PageDocument& document,
                               std::vector<ImageFile>& found_images) {
  const PageOptions& options = *parser.options;
  const auto placeholder = placeholder_reason(page);
  document.structure = page.structure;
  document.shows_components = parser.shows_components;
  withhold(options.withheld, page);
  std::optional<PageImages> images;
  if (needs_pixels(page, image_use_of(parser))) images.emplace(item, url, page.base);
  if (placeholder) {
    // A gallery with scripts looks like a shell until its pictures are seen.
    if (placeholder != reason::script_shell || !images) return Fault::empty(*placeholder);
    document.placeholder = *placeholder;
    withhold({PageText::title, PageText::description, PageText::paragraphs}, page);
    page.section.clear();
  }
  if (needs_components(parser) || images)
    document.components = components_of(page, options.weightings, parser.with_cues);
  document.passages = passages_of(page);
  if (images) {
    parser.pixels->look_at(*images, document);
    found_images = images->take_found();
  }
  return std::nullopt;
}

OrFault<PageDocument> parse_html(const PageParser& parser, const Item& item, ItemBytes& bytes,
                                 std::vector<ImageFile>& found_images) {
  const PageOptions& options = *parser.options;
  if (const auto* fault = std::get_if<Fault>(&bytes.html())) return *fault;
  const Html& html = std::get<Html>(bytes.html());
  const bool needs_main_text = options.main_text || parser.with_excerpt;
  MainTexts text = needs_main_text ? MainTexts(MainText(html), options) : MainTexts();
  PageDocument document;
  if (options.reading.use_url) document.address = usable_url(bytes.url());
  const bool lacks_address = options.reading.use_url && !document.address;
  // A long main text shows that a page is no placeholder, and that its images are not needed.
  PageDetail detail =
      needs_components(parser) || !options.withheld.empty() ? PageDetail::all : PageDetail::topic;
  if (detail == PageDetail::topic && text.is_long && !parser.with_passages && !lacks_address &&
      !html.was_converted())
    detail = PageDetail::head;
  auto parsed = parse_page(html, detail, parser.with_structure && detail != PageDetail::head);
  if (auto* fault = std::get_if<Fault>(&parsed)) return std::move(*fault);
  Page& page = *std::get<Reused<Page>>(parsed);
  if (needs_main_text && page.has_text_from_elsewhere) {
    MainTexts elsewhere(MainText(page), options);
    if (elsewhere.plain.size() > 2 * text.plain.size()) text = std::move(elsewhere);
  }
  document.keywords = page.keywords;
  if (options.main_text) document.title = page.title;
  if (lacks_address && contains(page.canonical_url, "//"))
    document.address = usable_url(page.canonical_url);
  if (!options.reading.use_url) page.section.clear();
  if (detail != PageDetail::head) {
    if (auto fault = read_body(parser, item, bytes.url(), page, document, found_images))
      return *fault;
  }
  add_main_text(parser, page, std::move(text), document);
  return document;
}

}  // namespace

OrFault<PageDocument> PageParser::parse(const Item& item, std::vector<ImageFile>& images,
                                        Warnings* warnings) const {
  if (item.fault) return *item.fault;
  if (item.has_bytes())
    return parse_bytes(
        item, options->reading,
        [&](ItemBytes& bytes) { return parse_html(*this, item, bytes, images); }, warnings);
  if (item.text().empty() && !item.url.empty()) return not_fetched();
  if (auto fault = fault_of_text(item.text())) return std::move(*fault);
  if (warnings != nullptr && !is_utf8(item.text())) warnings->has_bad_bytes = true;
  PageDocument document;
  document.passages.push_back({item.text()});
  if (options->main_text) document.main_text = item.text();
  if (options->reading.use_url) document.address = usable_url(item.url);
  return document;
}

std::string title_of(const Item& item, const ReadingOptions& options) {
  constexpr std::size_t title_characters = 300;
  if (!item.has_bytes()) return {};
  const auto title = parse_bytes(item, options, [](ItemBytes& bytes) -> OrFault<std::string> {
    const auto* html = std::get_if<Html>(&bytes.html());
    if (html == nullptr) return std::string();
    auto parsed = parse_page(*html, PageDetail::topic);
    auto* page = std::get_if<Reused<Page>>(&parsed);
    return page == nullptr ? std::string() : (**page).title;
  });
  const auto* found = std::get_if<std::string>(&title);
  return found == nullptr ? "" : std::string(first_characters(*found, title_characters));
}

}  // namespace webkind
