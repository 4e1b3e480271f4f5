#include "features/page_passages.h"

#include <xxhash.h>

#include <algorithm>
#include <unordered_set>

#include <array>

#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

// These are the weights of one word, where a word of running text has 1.
constexpr float title_weight = 8;
constexpr float description_weight = 6;
constexpr float keywords_weight = 3;
constexpr float heading_weight = 1.5F;
constexpr float link_weight = 0.5F;
constexpr float image_text_weight = 0.3F;
constexpr float furniture_weight = 0.3F;

/// However long the body is, it weighs no more than this many bytes of running text.
constexpr float body_bytes = 2000;
/// Longer metadata is stuffed for search engines.
constexpr std::size_t metadata_characters = 400;
/// This much of the content is read, and as much again of the menus and footers.
constexpr std::size_t read_bytes = 10000;

float weight_of(const Paragraph& paragraph) {
  const float link_share =
      static_cast<float>(paragraph.link_bytes) / static_cast<float>(paragraph.text.size());
  return (paragraph.region == Region::furniture ? furniture_weight : 1) *
         (paragraph.is_heading ? heading_weight : 1) * (1 - (link_share * (1 - link_weight)));
}

/// Takes passages until it has `read_bytes` of them.
class Portion {
 public:
  explicit Portion(std::vector<Passage>& passages) : passages_(&passages) { seen_.reserve(256); }

  void take(std::string& text, float weight) {
    if (taken_ >= read_bytes) return;
    text.resize(first_characters(text, read_bytes - taken_).size());
    // A menu stands once for each size of screen, and a button under each teaser.
    if (!seen_.insert(XXH3_64bits(text.data(), text.size())).second) return;
    taken_ += text.size();
    passages_->push_back({std::move(text), weight});
  }

 private:
  std::vector<Passage>* passages_;
  std::unordered_set<std::uint64_t> seen_;
  std::size_t taken_ = 0;
};

std::vector<Passage> body_of(Page& page) {
  std::vector<Passage> body;
  page.paragraphs.resize(std::min(page.paragraphs.size(), page.topic_paragraphs));
  for (const Region region : {Region::content, Region::furniture}) {
    Portion portion(body);
    for (Paragraph& paragraph : page.paragraphs) {
      if (paragraph.region == region) portion.take(paragraph.text, weight_of(paragraph));
    }
    if (region != Region::content) continue;
    for (std::string& text : page.image_texts) portion.take(text, image_text_weight);
  }
  float total = 0;
  for (const Passage& passage : body)
    total += passage.weight * static_cast<float>(passage.text.size());
  for (Passage& passage : body) passage.weight *= std::min(1.0F, body_bytes / total);
  return body;
}

}  // namespace

std::vector<Passage> passages_of(Page page) {
  std::vector<Passage> passages;
  const auto add = [&](const std::string& text, float weight) {
    if (!text.empty()) {
      passages.push_back({std::string(first_characters(text, metadata_characters)), weight});
    }
  };
  // Such a title says where on its site a page is, and nothing of its topic.
  constexpr std::array stock_titles{"home",     "home page", "homepage", "index",
                                    "start",    "welcome",   "untitled", "untitled document",
                                    "main page"};
  add(page.title,
      is_among(to_lower(page.title), stock_titles) ? furniture_weight * link_weight : title_weight);
  add(page.section, title_weight);
  add(page.description, description_weight);
  add(page.keywords, keywords_weight);
  std::ranges::move(body_of(page), std::back_inserter(passages));
  return passages;
}

}  // namespace webkind
