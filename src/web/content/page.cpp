#include "web/content/page.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/content/image_list.h"
#include "web/content/image_tags.h"
#include "web/content/json_ld.h"
#include "web/content/links.h"
#include "web/content/look.h"
#include "web/content/placeholder.h"
#include "web/content/regions.h"
#include "web/html/mentions.h"
#include "web/html/open_elements.h"

namespace webkind {
namespace {

/// Reading stops here, far past what any model takes in.
constexpr std::size_t max_paragraphs = 20000;
constexpr std::size_t enough_content = 10000;
/// A page with less running text than this may have its real text elsewhere, or be a placeholder.
constexpr std::size_t little_content = 200;
constexpr std::size_t max_markup = 4000;
constexpr std::size_t max_structure = 16000;

/// Says whether the text is read that a browser with scripts would not take from the page's body.
enum class Elsewhere : std::uint8_t { skipped, read };

constexpr ByElement<bool> tells_of_page(true, {"body", "form", "frame", "iframe", "meta",
                                               "noscript", "script", "template"});

void keep_first(std::string& field, std::string_view value) {
  if (field.empty()) append_collapsed(field, trim(value));
}

class PageBuilder {
 public:
  PageBuilder(Page& page, PageDetail detail, Elsewhere elsewhere, bool with_structure)
      : detail_(detail),
        elsewhere_(elsewhere),
        with_structure_(with_structure),
        page_(page),
        images_(page.images) {}

  [[nodiscard]] bool has_text_elsewhere() const { return has_text_elsewhere_; }

  /// Gives the documents in the `srcdoc` of its frames, where text from elsewhere is read.
  std::vector<std::string> take_frames() { return std::move(frames_); }

  void add_text_of(const Page& frame) {
    for (const Paragraph& paragraph : frame.paragraphs) {
      if (is_done_) return;
      paragraph_ = paragraph;
      *text_ = paragraph.text;
      end_paragraph();
    }
  }

  void script(std::string_view body) {
    if (!is_json_ld_ || elsewhere_ == Elsewhere::skipped) return;
    end_paragraph();
    for (const std::string& text : texts_of_json_ld(body)) {
      *text_ = text;
      end_paragraph();
    }
  }

  void start_tag(const StartTag& tag) {
    const auto& [name, traits, attributes] = tag;
    open_.close_sibling_of(tag);
    if (tells_of_page[traits.element] && read_facts_of_page(tag)) return;
    const OpenElement& outer = open_.innermost();
    if (outer.region != Region::unseen) {
      if (!traits.is_inline) end_paragraph();
      if (with_structure_ && outer.region == Region::content && !has_enough()) note_structure(tag);
      if (traits.is_void) read_void_element(traits.element, attributes);
      is_in_title_ = traits.element == "title" && page_.title.empty() && !has_enough();
    } else if (traits.element == "img" && around_noscript_) {
      read_image(attributes);
    }
    if (!traits.is_void) open_element(tag);
  }

  void end_tag(std::string_view name, const ElementTraits& traits) {
    is_in_title_ = false;
    if (traits.element == "noscript") around_noscript_.reset();
    open_.close(name, traits.element);
    if (!text_->empty() && open_.innermost().region != Region::unseen && !traits.is_inline)
      end_paragraph();
  }

  [[nodiscard]] bool needs_spaces() const { return is_in_title_ || !text_->empty(); }

  void text(const HtmlText& text) {
    if (is_in_title_) append_collapsed_text(page_.title, text);
    const OpenElement& element = open_.innermost();
    if (element.region == Region::unseen) return;
    const bool is_blank = text.tidy.empty() && trim(text.all).empty();
    if (is_blank && text_->empty()) return;
    if (!is_blank) images_.note_text();
    if (!is_blank && element.region != paragraph_.region) end_paragraph();
    if (text_->empty()) {
      paragraph_.region = element.region;
      paragraph_.is_heading = element.is_heading;
    }
    const std::size_t before = text_->size();
    if (!is_blank) {
      append_collapsed_text(*text_, text);
    } else if (!text.all.empty()) {
      add_space();
    }
    const std::size_t added = text_->size() - before;
    if (element.is_link) paragraph_.link_bytes += added;
    if (element.look.is_bold || element.look.is_italic) paragraph_.emphasised_bytes += added;
    if (element.look.is_large) paragraph_.large_bytes += added;
    if (element.look.is_coloured) paragraph_.coloured_bytes += added;
  }

  [[nodiscard]] bool is_done() const { return is_done_; }

  void finish() {
    end_paragraph();
    if (page_.title.empty()) page_.title = social_title_;
    if (page_.title.ends_with(' ')) page_.title.pop_back();
  }

 private:
  struct OpenElement {
    Region region = Region::content;
    bool is_heading = false;
    bool is_link = false;
    Look look;
  };

  /// Says whether enough is read for the topic. Later text is no evidence, so that the answer is
  /// the same at either detail.
  [[nodiscard]] bool has_enough() const { return content_bytes_ >= enough_content; }

  void note_progress() {
    is_done_ = page_.paragraphs.size() + page_.image_texts.size() >= max_paragraphs ||
               (detail_ != PageDetail::all && has_enough()) ||
               (detail_ == PageDetail::head && !page_.paragraphs.empty() && !page_.title.empty() &&
                !page_.description.empty());
  }

  void add_space() {
    if (!text_->empty() && text_->back() != ' ') *text_ += ' ';
  }

  /// Returns true for a tag to pass over, so that its content is read as any other.
  bool read_facts_of_page(const StartTag& tag) {
    const Element element = tag.traits.element;
    // The body ends whatever the head left open.
    if (element == "body" && page_.paragraphs.empty()) open_.close_all();
    if (element == "script") page_.has_scripts = true;
    if (element == "noscript" && !around_noscript_) around_noscript_ = open_.innermost().region;
    return content_bytes_ < 3 * little_content && read_sparse_page(element, tag.attributes);
  }

  void open_element(const StartTag& tag) {
    const auto& [name, traits, attributes] = tag;
    const Region outer = open_.innermost().region;
    const Region region = regions_.region_of(tag, outer);
    const bool starts_link =
        traits.element == "a" && !open_.innermost().is_link && attributes.has("href");
    if (!text_->empty() && starts_link) add_space();
    if (open_.is_full() && (region != Region::unseen || outer == Region::unseen)) return;
    OpenElement& element = open_.open(tag);
    element.region = region;
    element.is_heading |= traits.is_heading;
    element.is_link |= starts_link;
    if (detail_ == PageDetail::all) element.look = look_of(tag, element.look);
  }

  /// Notes what matters only on a page with little text.
  bool read_sparse_page(Element element, const Attributes& attributes) {
    if (element == "script")
      is_json_ld_ = equal_ignoring_case(trim(attributes["type"]), "application/ld+json");
    if ((element == "script" || element == "iframe" || element == "form") &&
        page_.markup.size() < max_markup) {
      for (const char* each : {"id", "src", "action"}) {
        append_lower(page_.markup, attributes[each].substr(0, 100));
        page_.markup += ' ';
      }
    }
    page_.has_frames = page_.has_frames || element == "frame";
    if (element == "iframe" || element == "frame") note_frame(attributes);
    if (element == "meta" && open_.innermost().region != Region::unseen &&
        equal_ignoring_case(attributes["http-equiv"], "refresh"))
      page_.has_refresh = prompt_refresh_target(attributes["content"]).has_value();
    const bool holds_text = element == "noscript" ||
                            (element == "template" &&
                             (attributes.find("shadowrootmode") || attributes.find("shadowroot")));
    has_text_elsewhere_ = has_text_elsewhere_ || holds_text || is_json_ld_;
    return holds_text && elsewhere_ == Elsewhere::read;
  }

  void note_frame(const Attributes& attributes) {
    if (!attributes.has("srcdoc") || attributes.has("hidden") ||
        open_.innermost().region != Region::content)
      return;
    has_text_elsewhere_ = true;
    if (elsewhere_ == Elsewhere::read) frames_.emplace_back(attributes["srcdoc"]);
  }

  void note_structure(const StartTag& tag) {
    const Attributes& attributes = tag.attributes;
    const Element element = tag.traits.element;
    std::string& structure = page_.structure;
    if (structure.size() > max_structure || element == "link" || element == "script") return;
    structure.append(" <").append(tag.name);
    if (element == "meta") {
      const std::string_view key = attributes.find("property").value_or(attributes["name"]);
      structure.append(":").append(key.substr(0, 40));
      if (key == "og:type" || key == "generator")
        structure.append(" <=").append(attributes["content"].substr(0, 20));
      return;
    }
    for (const char* each : {"class", "itemtype", "itemprop"}) {
      if (const auto value = attributes.find(each))
        structure.append(" ").append(value->substr(0, element == "body" ? 300 : 50));
    }
  }

  void read_void_element(Element element, const Attributes& attributes) {
    if (!has_enough()) read_evidence(element, attributes);
    if (element == "source" && lists_images() && picture_source_.empty() &&
        open_.innermost_element() == "picture")
      picture_source_ = image_address(attributes);
    if (element == "base") keep_first(page_.base, attributes["href"]);
    if (element == "img") read_image(attributes);
    if (element != "wbr") add_space();
  }

  void read_evidence(Element element, const Attributes& attributes) {
    if (element == "meta") {
      read_meta(attributes.find("name").value_or(attributes["property"]), attributes["content"]);
    } else if (element == "link" && equal_ignoring_case(attributes["rel"], "canonical")) {
      keep_first(page_.canonical_url, attributes["href"]);
    } else if ((element == "img" || element == "area") &&
               open_.innermost().region == Region::content) {
      if (const auto alt = keep_collapsed(attributes["alt"]); !alt.empty())
        page_.image_texts.push_back(alt);
    }
    note_progress();
  }

  [[nodiscard]] bool lists_images() const {
    return detail_ == PageDetail::all || text_bytes_ < little_content;
  }

  void read_image(const Attributes& attributes) {
    if (!lists_images()) return;
    const std::string_view of_picture = std::exchange(picture_source_, {});
    const Region region = around_noscript_.value_or(open_.innermost().region);
    if (region == Region::notice || region == Region::unseen || images_.is_full()) return;
    const std::string_view own = image_address(attributes);
    images_.add({.address = page_.arena.keep(own.empty() ? of_picture : own),
                 .alt = keep_collapsed(attributes["alt"]),
                 .region = region,
                 .paragraphs_before = page_.paragraphs.size()},
                attributes, around_noscript_.has_value());
  }

  std::string_view keep_collapsed(std::string_view text) {
    spare_->clear();
    append_collapsed(*spare_, trim(text));
    return page_.arena.keep(*spare_);
  }

  void read_meta(std::string_view in_any_case, std::string_view content) {
    spare_->clear();
    append_lower(*spare_, in_any_case);
    const std::string_view name = *spare_;
    if (name == "description" || name == "og:description" || name == "twitter:description") {
      keep_first(page_.description, content);
    } else if (name == "keywords" || name == "news_keywords") {
      keep_first(page_.keywords, content);
    } else if (name == "article:section" || name == "section") {
      keep_first(page_.section, content);
    } else if (name == "og:title") {
      if (social_title_.empty()) social_title_ = keep_collapsed(content);
    } else if (name == "og:url") {
      keep_first(page_.canonical_url, content);
    }
  }

  void end_paragraph() {
    if (!text_->empty()) add_paragraph();
  }

  void add_paragraph() {
    if (text_->back() == ' ') text_->pop_back();
    const bool asks_for_scripts = elsewhere_ == Elsewhere::read &&
                                  text_->size() < 2 * little_content &&
                                  mentions(*text_, {"javascript"});
    if (asks_for_scripts || is_cookie_notice(*text_)) paragraph_.region = Region::notice;
    paragraph_.link_bytes = std::min(paragraph_.link_bytes, text_->size());
    const bool counts_for_topic = !has_enough();
    if (paragraph_.region == Region::content) content_bytes_ += text_->size();
    text_bytes_ += text_->size();
    paragraph_.text = page_.arena.keep(*text_);
    text_->clear();
    page_.paragraphs.push_back(std::exchange(paragraph_, {}));
    if (counts_for_topic) page_.topic_paragraphs = page_.paragraphs.size();
    note_progress();
  }

  PageDetail detail_;
  Elsewhere elsewhere_;
  bool with_structure_;
  bool has_text_elsewhere_ = false;
  bool is_json_ld_ = false;
  Page& page_;
  std::size_t content_bytes_ = 0;
  std::size_t text_bytes_ = 0;
  /// The paragraph that is being read. It gets its text at its end.
  Paragraph paragraph_;
  Reused<std::string> text_;
  Reused<std::string> spare_;
  std::string_view social_title_;
  /// The sources of a picture element offer this address to the image that follows them.
  std::string_view picture_source_;
  ImageList images_;
  std::vector<std::string> frames_;
  /// The region in which the open noscript element stands.
  std::optional<Region> around_noscript_;
  OpenElements<OpenElement> open_;
  RegionFinder regions_;
  bool is_in_title_ = false;
  bool is_done_ = false;
};

/// Adds the text of a page's frames after its own, the outermost first.
void read_frames(PageBuilder& page, PageDetail detail) {
  std::vector<std::string> documents = page.take_frames();
  for (std::size_t depth = 0; depth < limits::frame_depth; ++depth) {
    for (const std::string& document : std::exchange(documents, {})) {
      if (page.is_done()) return;
      Reused<Page> frame;
      PageBuilder builder(*frame, detail, Elsewhere::read, false);
      Outline(document).read(builder);
      builder.finish();
      page.add_text_of(*frame);
      for (std::string& inner : builder.take_frames()) documents.push_back(std::move(inner));
    }
  }
}

std::size_t content_bytes_of(const Page& page) {
  std::size_t bytes = 0;
  for (const Paragraph& paragraph : page.paragraphs)
    bytes += paragraph.region == Region::content ? paragraph.text.size() : 0;
  return bytes;
}

/// A class that names cookies may be on the wrapper of the whole page, and not on a banner.
void unwrap_content(Page& page) {
  for (Paragraph& paragraph : page.paragraphs) {
    if (paragraph.region == Region::notice && paragraph.text.size() > little_content / 2 &&
        !speaks_of_consent(paragraph.text))
      paragraph.region = Region::content;
  }
}

/// Markup is ASCII in any charset, so only the text shows whether a page has been read in its own.
bool is_mostly_undecoded(const Page& page) {
  std::size_t lost = 0;
  std::size_t characters = 0;
  const auto count = [&](std::string_view text) {
    constexpr std::string_view replacement = "\uFFFD";
    for (std::size_t at = text.find(replacement); at != npos; at = text.find(replacement, at + 1))
      ++lost;
    characters += count_characters(text);
  };
  count(page.title);
  count(page.description);
  for (const Paragraph& paragraph : std::span(page.paragraphs).first(page.topic_paragraphs))
    count(paragraph.text);
  return lost >= 8 && 3 * lost > characters;
}

}  // namespace

void Page::clear() {
  for (std::string* text :
       {&title, &description, &keywords, &section, &canonical_url, &base, &markup, &structure})
    text->clear();
  paragraphs.clear();
  image_texts.clear();
  images.clear();
  arena.clear();
  topic_paragraphs = 0;
  has_scripts = has_frames = has_refresh = has_text_from_elsewhere = false;
}

std::size_t Page::capacity() const {
  std::size_t bytes = arena.capacity() + (paragraphs.capacity() * sizeof(Paragraph));
  for (const std::string* text : {&title, &description, &keywords, &section, &canonical_url, &base})
    bytes += text->capacity();
  return bytes;
}

OrFault<Reused<Page>> parse_page(const Html& html, PageDetail detail, bool with_structure) {
  const auto build = [&](Page& page, Elsewhere elsewhere) {
    PageBuilder builder(page, detail, elsewhere, with_structure);
    html.outline().read(builder);
    builder.finish();
    read_frames(builder, detail);
    return builder.has_text_elsewhere();
  };
  Reused<Page> page;
  const bool has_text_elsewhere = build(*page, Elsewhere::skipped);
  if (detail == PageDetail::head) return page;
  if (content_bytes_of(*page) < little_content) unwrap_content(*page);
  if (const std::size_t shown = content_bytes_of(*page);
      shown < little_content && has_text_elsewhere) {
    Reused<Page> fuller;
    build(*fuller, Elsewhere::read);
    fuller->has_text_from_elsewhere = true;
    if (content_bytes_of(*fuller) > shown + (little_content / 4)) page = std::move(fuller);
  }
  if (html.was_converted() && is_mostly_undecoded(*page))
    return Fault::error(
        reason::bad_encoding,
        with_options("most of its text does not decode; name its charset with `encoding`"));
  return page;
}

}  // namespace webkind
