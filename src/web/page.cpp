#include "web/page.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/charset.h"
#include "web/elements.h"
#include "web/html_tokenizer.h"
#include "web/image_list.h"
#include "web/image_tags.h"
#include "web/json_ld.h"
#include "web/links.h"
#include "web/look.h"
#include "web/placeholder.h"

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

void keep_first(std::string& field, std::string_view value) {
  if (field.empty()) field = collapsed(value);
}

class PageBuilder final : public HtmlHandler {
 public:
  PageBuilder(PageDetail detail, Elsewhere elsewhere, bool with_structure)
      : detail_(detail), elsewhere_(elsewhere), with_structure_(with_structure) {}

  [[nodiscard]] bool has_text_elsewhere() const { return has_text_elsewhere_; }

  void script(std::string_view body) override {
    if (!is_json_ld_ || elsewhere_ == Elsewhere::skipped) return;
    end_paragraph();
    for (std::string& text : texts_of_json_ld(body)) {
      paragraph_.text = std::move(text);
      end_paragraph();
    }
  }

  void start_tag(std::string_view name, const Attributes& attributes) override {
    const ElementTraits& traits = traits_of(name);
    if (traits.is_closed_by_sibling && open_.back().name == name) open_.pop_back();
    // The body ends whatever the head left open.
    if (name == "body" && page_.paragraphs.empty()) open_.resize(1);
    if (name == "script") page_.has_scripts = true;
    if (name == "noscript" && !around_noscript_) around_noscript_ = open_.back().region;
    if (content_bytes_ < 3 * little_content && read_sparse_page(name, attributes)) return;
    const OpenElement& outer = open_.back();
    if (outer.region != Region::unseen) {
      if (!traits.is_inline) end_paragraph();
      if (with_structure_ && outer.region == Region::content && !has_enough())
        note_structure(name, attributes);
      if (traits.is_void) read_void_element(name, attributes);
      is_in_title_ = name == "title" && page_.title.empty() && !has_enough();
    } else if (around_noscript_ && name == "img") {
      read_image(attributes);
    }
    if (traits.is_void) return;
    OpenElement element{
        .name = std::string(name),
        .region = region_of(name, traits, attributes, outer.region),
        .is_heading = outer.is_heading || traits.is_heading,
        .is_link = outer.is_link || (name == "a" && attributes.find("href")),
        .look = detail_ == PageDetail::all ? look_of(name, attributes, outer.look) : Look()};
    if (element.is_link != outer.is_link) append_collapsed(paragraph_.text, " ");
    const bool starts_unseen = element.region == Region::unseen && outer.region != Region::unseen;
    if (open_.size() < limits::element_depth || starts_unseen) open_.push_back(std::move(element));
  }

  void end_tag(std::string_view name) override {
    is_in_title_ = false;
    if (name == "noscript") around_noscript_.reset();
    const auto element = std::find_if(open_.rbegin(), open_.rend() - 1,
                                      [&](const OpenElement& each) { return each.name == name; });
    if (element != open_.rend() - 1) open_.erase(element.base() - 1, open_.end());
    if (open_.back().region != Region::unseen && !traits_of(name).is_inline) end_paragraph();
  }

  void text(std::string_view text) override {
    if (is_in_title_) append_collapsed(page_.title, text);
    const OpenElement& element = open_.back();
    if (element.region == Region::unseen) return;
    const bool is_blank = trim(text).empty();
    if (is_blank && paragraph_.text.empty()) return;
    if (!is_blank) images_.note_text();
    if (!is_blank && element.region != paragraph_.region) end_paragraph();
    if (paragraph_.text.empty()) {
      paragraph_.region = element.region;
      paragraph_.is_heading = element.is_heading;
    }
    const std::size_t before = paragraph_.text.size();
    append_collapsed(paragraph_.text, text);
    const std::size_t added = paragraph_.text.size() - before;
    if (element.is_link) paragraph_.link_bytes += added;
    if (element.look.is_bold || element.look.is_italic) paragraph_.emphasised_bytes += added;
    if (element.look.is_large) paragraph_.large_bytes += added;
    if (element.look.is_coloured) paragraph_.coloured_bytes += added;
  }

  [[nodiscard]] bool is_done() const override {
    return page_.paragraphs.size() + page_.image_texts.size() >= max_paragraphs ||
           (detail_ == PageDetail::topic && has_enough());
  }

  Page finish() {
    end_paragraph();
    page_.title = collapsed(page_.title.empty() ? social_title_ : page_.title);
    page_.images = images_.take();
    return std::move(page_);
  }

 private:
  struct OpenElement {
    std::string name;
    Region region = Region::content;
    bool is_heading = false;
    bool is_link = false;
    Look look;
  };

  /// Says whether enough is read for the topic. Later text is no evidence, so that the answer is
  /// the same at either detail.
  [[nodiscard]] bool has_enough() const { return content_bytes_ >= enough_content; }

  /// Notes what matters only on a page with little text. Returns true for a tag to pass over, so
  /// that its content is read as any other.
  bool read_sparse_page(std::string_view name, const Attributes& attributes) {
    if (name == "script")
      is_json_ld_ = equal_ignoring_case(trim(attributes["type"]), "application/ld+json");
    if ((name == "script" || name == "iframe" || name == "form") &&
        page_.markup.size() < max_markup) {
      for (const char* each : {"id", "src", "action"})
        page_.markup.append(to_lower(attributes[each].substr(0, 100))) += ' ';
    }
    page_.has_frames = page_.has_frames || name == "frame";
    if (name == "meta" && open_.back().region != Region::unseen &&
        equal_ignoring_case(attributes["http-equiv"], "refresh"))
      page_.has_refresh = prompt_refresh_target(attributes["content"]).has_value();
    const bool holds_text = name == "noscript" ||
                            (name == "template" &&
                             (attributes.find("shadowrootmode") || attributes.find("shadowroot")));
    has_text_elsewhere_ = has_text_elsewhere_ || holds_text || is_json_ld_;
    return holds_text && elsewhere_ == Elsewhere::read;
  }

  void note_structure(std::string_view name, const Attributes& attributes) {
    std::string& structure = page_.structure;
    if (structure.size() > max_structure || name == "link" || name == "script") return;
    structure.append(" <").append(name);
    if (name == "meta") {
      const std::string_view key = attributes.find("property").value_or(attributes["name"]);
      structure.append(":").append(key.substr(0, 40));
      if (key == "og:type" || key == "generator")
        structure.append(" <=").append(attributes["content"].substr(0, 20));
      return;
    }
    for (const char* each : {"class", "itemtype", "itemprop"}) {
      if (const auto value = attributes.find(each))
        structure.append(" ").append(value->substr(0, name == "body" ? 300 : 50));
    }
  }

  void read_void_element(std::string_view name, const Attributes& attributes) {
    if (!has_enough()) read_evidence(name, attributes);
    if (name == "source" && picture_source_.empty() && open_.back().name == "picture")
      picture_source_ = image_address(attributes);
    if (name == "base") keep_first(page_.base, attributes["href"]);
    if (name == "img") read_image(attributes);
    if (name != "wbr") append_collapsed(paragraph_.text, " ");
  }

  void read_evidence(std::string_view name, const Attributes& attributes) {
    if (name == "meta") {
      read_meta(to_lower(attributes.find("name").value_or(attributes["property"])),
                attributes["content"]);
    } else if (name == "link" && equal_ignoring_case(attributes["rel"], "canonical")) {
      keep_first(page_.canonical_url, attributes["href"]);
    } else if ((name == "img" || name == "area") && open_.back().region == Region::content) {
      if (auto alt = collapsed(attributes["alt"]); !alt.empty()) {
        page_.image_texts.push_back(std::move(alt));
      }
    }
  }

  void read_image(const Attributes& attributes) {
    std::string of_picture = std::exchange(picture_source_, {});
    const Region region = around_noscript_.value_or(open_.back().region);
    if (region == Region::notice || region == Region::unseen || images_.is_full()) return;
    const std::string_view own = image_address(attributes);
    images_.add({.address = own.empty() ? std::move(of_picture) : std::string(own),
                 .alt = collapsed(attributes["alt"]),
                 .region = region,
                 .place = page_.paragraphs.size()},
                attributes, around_noscript_.has_value());
  }

  void read_meta(std::string_view name, std::string_view content) {
    if (name == "description" || name == "og:description" || name == "twitter:description") {
      keep_first(page_.description, content);
    } else if (name == "keywords" || name == "news_keywords") {
      keep_first(page_.keywords, content);
    } else if (name == "article:section" || name == "section") {
      keep_first(page_.section, content);
    } else if (name == "og:title") {
      keep_first(social_title_, content);
    } else if (name == "og:url") {
      keep_first(page_.canonical_url, content);
    }
  }

  void end_paragraph() {
    if (paragraph_.text.empty()) return;
    if (paragraph_.text.back() == ' ') paragraph_.text.pop_back();
    const bool is_plea = elsewhere_ == Elsewhere::read &&
                         paragraph_.text.size() < 2 * little_content &&
                         contains(to_lower(paragraph_.text), "javascript");
    if (is_plea || is_cookie_notice(paragraph_.text)) paragraph_.region = Region::notice;
    paragraph_.link_bytes = std::min(paragraph_.link_bytes, paragraph_.text.size());
    const bool counts_for_topic = !has_enough();
    if (paragraph_.region == Region::content) content_bytes_ += paragraph_.text.size();
    page_.paragraphs.push_back(std::exchange(paragraph_, {}));
    if (counts_for_topic) page_.topic_paragraphs = page_.paragraphs.size();
  }

  PageDetail detail_;
  Elsewhere elsewhere_;
  bool with_structure_;
  bool has_text_elsewhere_ = false;
  bool is_json_ld_ = false;
  Page page_;
  std::size_t content_bytes_ = 0;
  Paragraph paragraph_;
  std::string social_title_;
  /// The sources of a picture element offer this address to the image that follows them.
  std::string picture_source_;
  ImageList images_;
  /// The region in which the open noscript element stands.
  std::optional<Region> around_noscript_;
  /// The first one stands for the document and is never closed.
  std::vector<OpenElement> open_{1};
  bool is_in_title_ = false;
};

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
  std::string text = page.title + page.description;
  for (const Paragraph& paragraph : std::span(page.paragraphs).first(page.topic_paragraphs))
    text += paragraph.text;
  constexpr std::string_view replacement = "\uFFFD";
  std::size_t lost = 0;
  for (std::size_t at = text.find(replacement); at != std::string::npos;
       at = text.find(replacement, at + 1))
    ++lost;
  return lost >= 8 && 3 * lost > count_characters(text);
}

}  // namespace

OrFault<std::string_view> html_of(std::string_view bytes, std::string_view encoding,
                                  std::string& buffer, Warnings* warnings) {
  if (bytes.size() > limits::document_bytes) {
    return Fault::error(reason::too_large, "the page is larger than 32 MiB");
  }
  if (bytes.starts_with("%PDF-") || bytes.starts_with("WARC/")) {
    return Fault::error(reason::not_html, "a PDF or WARC file, not an HTML page");
  }
  Warnings unwanted;
  const std::string_view html =
      decode(bytes, encoding.empty() ? declared_charset(bytes).value_or("UTF-8") : encoding, buffer,
             warnings == nullptr ? unwanted : *warnings);
  if (is_binary(html)) return Fault::error(reason::not_html, "binary data, not an HTML page");
  return html;
}

OrFault<Page> parse_page(std::string_view bytes, std::string_view encoding, PageDetail detail,
                         bool with_structure, Warnings* warnings) {
  std::string buffer;
  auto html = html_of(bytes, encoding, buffer, warnings);
  if (auto* fault = std::get_if<Fault>(&html)) return std::move(*fault);
  PageBuilder builder(detail, Elsewhere::skipped, with_structure);
  tokenize_html(std::get<std::string_view>(html), builder);
  Page page = builder.finish();
  if (content_bytes_of(page) < little_content) unwrap_content(page);
  if (const std::size_t shown = content_bytes_of(page);
      shown < little_content && builder.has_text_elsewhere()) {
    PageBuilder again(detail, Elsewhere::read, with_structure);
    tokenize_html(std::get<std::string_view>(html), again);
    if (Page fuller = again.finish(); content_bytes_of(fuller) > shown + (little_content / 4))
      page = std::move(fuller);
  }
  if (!buffer.empty() && is_mostly_undecoded(page))
    return Fault::error(
        reason::bad_encoding,
        with_options("most of its text does not decode; name its charset with `encoding`"));
  return page;
}

}  // namespace webkind
