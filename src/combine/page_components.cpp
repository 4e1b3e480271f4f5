#include "combine/page_components.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/preprocessor.h"
#include "text/tokens.h"

namespace webkind {
namespace {

constexpr std::size_t most_paragraphs = 1000;
constexpr std::size_t shown_address_characters = 200;
constexpr std::size_t component_characters = 10000;

constexpr float striking_weight = 1.5F;
// Weights by position on the page, where running text at the top of the content has 1.
constexpr float metadata_weight = 4;
constexpr float heading_weight = 1.5F;
constexpr float boilerplate_weight = 0.2F;
constexpr float link_weight = 0.5F;
constexpr float last_paragraph_weight = 0.5F;
// The usual constants of Okapi BM25.
constexpr float saturation = 1.2F;
constexpr float length_share = 0.75F;

using Bag = std::map<std::string, float>;

Bag bag_of(std::string_view text) {
  WordList words;
  Preprocessor({.drop_stop_words = true}, nullptr)
      .append_words(fold(first_characters(text, component_characters)), SIZE_MAX, words);
  Bag bag;
  for (const std::string_view word : words) ++bag[std::string(word)];
  return bag;
}

/// A page's components are the documents that these statistics compare.
class Statistics {
 public:
  explicit Statistics(const std::vector<PageComponent>& components) {
    for (const Component& component : components) {
      float& length = lengths_.emplace_back();
      for (const auto& [word, count] : bags_.emplace_back(bag_of(component.text))) {
        ++holders_[word];
        length += count;
      }
      mean_length_ += length / static_cast<float>(components.size());
    }
  }

  /// The length of the component's TF-IDF vector: how much it says that the others do not.
  [[nodiscard]] float tf_idf(std::size_t component) const {
    float squares = 0;
    for (const auto& [word, count] : bags_[component]) squares += std::pow(count * idf(word), 2.0F);
    return std::sqrt(squares);
  }

  [[nodiscard]] float bm25(std::size_t component, const Bag& query) const {
    const float damping =
        saturation * std::lerp(1.0F, lengths_[component] / mean_length_, length_share);
    float score = 0;
    for (const auto& [word, count] : bags_[component]) {
      if (query.contains(word)) score += idf(word) * count * (saturation + 1) / (count + damping);
    }
    return score;
  }

 private:
  [[nodiscard]] float idf(const std::string& word) const {
    const float holders = holders_.at(word);
    return std::log1p((static_cast<float>(bags_.size()) - holders + 0.5F) / (holders + 0.5F));
  }

  std::vector<Bag> bags_;
  std::vector<float> lengths_;
  Bag holders_;
  float mean_length_ = 1e-6F;
};

/// Multiplies the weights by `score`, scaled to a mean of 1. An image without words keeps its own.
template <class Score>
void weigh_by(std::vector<PageComponent>& components, Score score) {
  std::map<std::size_t, float> scores;
  float total = 0;
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (!components[i].text.empty()) total += scores[i] = score(i);
  }
  if (total <= 0) return;
  for (const auto [i, own] : scores)
    components[i].weight *= own * static_cast<float>(scores.size()) / total;
}

/// `position` runs from 0 at the top of the page to 1 at its end.
float weight_of(const Paragraph& paragraph, float position, Weighting weighting) {
  const auto if_most = [&](std::size_t bytes, float weight) {
    return 2 * bytes > paragraph.text.size() ? weight : 1;
  };
  switch (weighting) {
    case Weighting::appearance:
      return if_most(paragraph.emphasised_bytes, striking_weight);
    case Weighting::size:
      return if_most(paragraph.large_bytes, striking_weight);
    case Weighting::colour:
      return if_most(paragraph.coloured_bytes, striking_weight);
    case Weighting::place:
      return (paragraph.region == Region::boilerplate ? boilerplate_weight : 1) *
             (paragraph.is_heading ? heading_weight : 1) *
             if_most(paragraph.link_bytes, link_weight) *
             std::lerp(1.0F, last_paragraph_weight, position);
    default:
      return 1;
  }
}

/// Gives a component's cues, except the last two, which are TF-IDF and BM25.
std::vector<float> cues_of(ComponentType type, const Paragraph& paragraph, float position) {
  const auto bytes = static_cast<float>(paragraph.text.size());
  const auto share = [&](std::size_t part) {
    return static_cast<float>(part) / std::max(bytes, 1.0F);
  };
  const auto flag = [](bool is_so) { return is_so ? 1.0F : 0.0F; };
  return {flag(type == ComponentType::title),
          flag(type == ComponentType::description),
          flag(type == ComponentType::image),
          flag(paragraph.region == Region::boilerplate),
          flag(paragraph.is_heading),
          share(paragraph.link_bytes),
          share(paragraph.emphasised_bytes),
          share(paragraph.large_bytes),
          share(paragraph.coloured_bytes),
          position,
          std::log1p(bytes),
          flag(paragraph.text.ends_with('.'))};
}

void weigh_by_words(const Page& page, const std::vector<Weighting>& weightings, bool with_cues,
                    std::vector<PageComponent>& components) {
  const bool by_tf_idf = is_among(Weighting::tf_idf, weightings);
  const bool by_bm25 = is_among(Weighting::bm25, weightings);
  if (!by_tf_idf && !by_bm25 && !with_cues) return;
  const Statistics statistics(components);
  const Bag query = bag_of(page.title + ' ' + page.description + ' ' + page.keywords);
  if (by_tf_idf) weigh_by(components, [&](std::size_t i) { return statistics.tf_idf(i); });
  // A component that shares no word with the query still counts.
  if (by_bm25) weigh_by(components, [&](std::size_t i) { return 1 + statistics.bm25(i, query); });
  for (std::size_t i = 0; i < components.size() && with_cues; ++i) {
    components[i].cues.push_back(std::log1p(statistics.tf_idf(i)));
    components[i].cues.push_back(std::log1p(statistics.bm25(i, query)));
  }
}

}  // namespace

std::vector<PageComponent> components_of(const Page& page, const std::vector<Weighting>& weightings,
                                         bool with_cues) {
  std::vector<PageComponent> components;
  const std::set distinct(weightings.begin(), weightings.end());
  const std::size_t paragraphs = std::min(page.paragraphs.size(), most_paragraphs);
  const auto add = [&](ComponentType type, const Paragraph& paragraph, std::size_t index) {
    const float position =
        std::min(1.0F, static_cast<float>(index) / std::max(static_cast<float>(paragraphs), 1.0F));
    PageComponent& added = components.emplace_back();
    added.type = type;
    added.text = first_characters(paragraph.text, component_characters);
    for (const Weighting weighting : distinct)
      added.weight *= weight_of(paragraph, position, weighting);
    if (with_cues) added.cues = cues_of(type, paragraph, position);
  };
  if (!page.title.empty()) add(ComponentType::title, {page.title}, 0);
  if (!page.description.empty()) add(ComponentType::description, {page.description}, 0);
  for (PageComponent& metadata : components)
    metadata.weight = distinct.contains(Weighting::place) ? metadata_weight : 1;
  for (std::size_t i = 0; i < paragraphs; ++i) {
    if (page.paragraphs[i].region != Region::notice)
      add(ComponentType::paragraph, page.paragraphs[i], i);
  }
  std::set<std::string_view> addresses;
  for (const PageImage& image : page.images) {
    if (image.address.empty() ? image.alt.empty() : !addresses.insert(image.address).second)
      continue;
    add(ComponentType::image, {image.alt, image.region}, image.paragraphs_before);
    components.back().address = image.address;
    components.back().source = first_characters(image.address, shown_address_characters);
  }
  weigh_by_words(page, weightings, with_cues, components);
  return components;
}

}  // namespace webkind
