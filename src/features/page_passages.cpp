#include "features/page_passages.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"
#include "web/content/seen_texts.h"

namespace webkind {
namespace {

// The weights of one word, where a word of running text has 1.
constexpr float title_weight = 8;
constexpr float description_weight = 6;
constexpr float keywords_weight = 3;
constexpr float heading_weight = 1.5F;
constexpr float link_weight = 0.5F;
constexpr float image_text_weight = 0.3F;
constexpr float boilerplate_weight = 0.3F;

/// However long the body is, it weighs no more than this many bytes of running text.
constexpr float body_bytes = 2000;
/// Longer metadata is stuffed for search engines.
constexpr std::size_t metadata_characters = 400;
/// This much of the content is read, and as much again of the menus and footers.
constexpr std::size_t read_bytes = 10000;

float weight_of(const Paragraph& paragraph) {
  const float link_share =
      static_cast<float>(paragraph.link_bytes) / static_cast<float>(paragraph.text.size());
  return (paragraph.region == Region::boilerplate ? boilerplate_weight : 1) *
         (paragraph.is_heading ? heading_weight : 1) * (1 - (link_share * (1 - link_weight)));
}

/// Takes passages until it has `read_bytes` of them.
class Portion {
 public:
  Portion(std::vector<Passage>& passages, std::size_t most_texts)
      : passages_(&passages), seen_(most_texts) {}

  void take(std::string_view text, float weight) {
    if (taken_ >= read_bytes) return;
    text = first_characters(text, read_bytes - taken_);
    // A menu stands once for each size of screen, and a button under each teaser.
    if (!seen_.add(text)) return;
    taken_ += text.size();
    passages_->push_back({text, weight});
  }

 private:
  std::vector<Passage>* passages_;
  SeenTexts seen_;
  std::size_t taken_ = 0;
};

void append_body(const Page& page, std::vector<Passage>& passages) {
  const std::size_t start = passages.size();
  const auto paragraphs =
      std::span(page.paragraphs).first(std::min(page.paragraphs.size(), page.topic_paragraphs));
  for (const Region region : {Region::content, Region::boilerplate}) {
    Portion portion(passages, paragraphs.size() + page.image_texts.size());
    for (const Paragraph& paragraph : paragraphs) {
      if (paragraph.region == region) portion.take(paragraph.text, weight_of(paragraph));
    }
    if (region != Region::content) continue;
    for (const std::string_view text : page.image_texts) portion.take(text, image_text_weight);
  }
  const auto body = std::span(passages).subspan(start);
  float total = 0;
  for (const Passage& passage : body)
    total += passage.weight * static_cast<float>(passage.text.size());
  for (Passage& passage : body) passage.weight *= std::min(1.0F, body_bytes / total);
}

/// Such a title says where on its site a page is, and nothing of its topic.
bool is_stock_title(std::string_view title) {
  constexpr std::array stock_titles{"home",     "home page", "homepage", "index",
                                    "start",    "welcome",   "untitled", "untitled document",
                                    "main page"};
  return std::ranges::any_of(
      stock_titles, [&](std::string_view stock) { return equal_ignoring_case(title, stock); });
}

void append_metadata(const Page& page, std::vector<Passage>& passages) {
  const auto add = [&](std::string_view text, float weight) {
    if (!text.empty()) passages.push_back({first_characters(text, metadata_characters), weight});
  };
  add(page.title, is_stock_title(page.title) ? boilerplate_weight * link_weight : title_weight);
  add(page.section, title_weight);
  add(page.description, description_weight);
  add(page.keywords, keywords_weight);
}

/// The opening is as long as the texts that the models learnt from, and they take its style.
void append_samples(std::string_view text, std::vector<Passage>& passages) {
  constexpr std::size_t opening_bytes = 3000;
  constexpr std::size_t samples = 8;
  constexpr std::size_t sample_bytes = 250;
  const std::string_view opening = text.substr(0, word_boundary(text, opening_bytes));
  passages.push_back({opening});
  const std::string_view rest = text.substr(opening.size());
  for (std::size_t i = 0, start = 0; i < samples; ++i) {
    const std::size_t end = word_boundary(rest, rest.size() * (i + 1) / samples);
    if (end <= start) continue;
    const std::string_view part = rest.substr(start, end - start);
    passages.push_back({part.substr(0, word_boundary(part, sample_bytes))});
    start = end;
  }
}

Passages copy_of(const std::vector<Passage>& chosen) {
  std::size_t bytes = 0;
  for (const Passage& passage : chosen) bytes += passage.text.size();
  Passages passages;
  passages.reserve(chosen.size(), bytes);
  for (const Passage& passage : chosen) passages.push_back(passage);
  return passages;
}

}  // namespace

Passages passages_of(const Page& page) {
  const Reused<std::vector<Passage>> chosen;
  append_metadata(page, *chosen);
  append_body(page, *chosen);
  return copy_of(*chosen);
}

Passages excerpt_of(const Page& page, std::string_view main_text) {
  const Reused<std::vector<Passage>> chosen;
  append_metadata(page, *chosen);
  append_samples(main_text, *chosen);
  return copy_of(*chosen);
}

}  // namespace webkind
