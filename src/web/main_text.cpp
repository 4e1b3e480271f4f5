#include "web/main_text.h"

#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "text/word_index.h"
#include "web/elements.h"
#include "web/html_tokenizer.h"

namespace webkind {
namespace {

// These were chosen on the training pages of WCXB.
/// A shorter paragraph counts as prose only in proportion.
constexpr double full_paragraph = 250;
/// An element is the content, or no furniture after all, from these shares of the page's prose.
constexpr double share_of_content = 0.9;
constexpr double share_of_main = 0.5;
constexpr double share_of_no_furniture = 0.85;
constexpr std::size_t least_content_bytes = 1500;
/// A page is a listing, and an element a list of links, from these shares of text in links.
constexpr double links_of_listing = 0.25;
constexpr double links_of_list = 0.8;

struct Element {
  std::uint32_t parent = 0;
  /// Says whether its own name or class calls it furniture, and later whether it is left out.
  bool is_furniture = false;
  bool is_main = false;
  /// These two count the text within it. Prose is what stands in long paragraphs outside links.
  double prose = 0;
  std::size_t bytes = 0;
  std::size_t link_bytes = 0;
};

struct Block {
  std::string text;
  std::uint32_t element = 0;
  std::size_t link_bytes = 0;
  [[nodiscard]] double prose() const {
    const auto plain = static_cast<double>(text.size() - std::min(link_bytes, text.size()));
    return plain * std::min(1.0, plain / full_paragraph);
  }
};

/// Beside menus and banners, these are the things around a text that say something of its topic but
/// are no part of it.
bool is_no_main_text(std::string_view name, const ElementTraits& traits,
                     const Attributes& attributes) {
  static const WordIndex asides = WordIndex::of(
      {"actions",    "attachment", "attribution", "badges",      "byline",     "caption",
       "disclaimer", "facets",     "feedback",    "legal",       "pagination", "rating",
       "ratings",    "recent",     "recently",    "recommended", "signature",  "signup",
       "sort",       "stars",      "subscribe",   "userdetails", "userextras", "usertitle"});
  if (name == "figcaption" || name == "legend" || name == "video") return true;
  const std::string_view classes = attributes["class"];
  // The answers of an accordion are hidden at first, and its questions are buttons.
  if (region_of(name, traits, attributes, Region::content) != Region::content)
    return name == "nav" || !(contains(classes, "ccordion") || contains(classes, "faq"));
  for (std::size_t at = 0; at < classes.size(); ++at) {
    RunningHash word;
    for (; at < classes.size() && is_letter(classes[at]); ++at) word.add(to_lower(classes[at]));
    if (asides.has(word)) return true;
  }
  return false;
}

/// Reads a page into its blocks of text and the tree of elements that hold them.
class Outliner final : public HtmlHandler {
 public:
  void start_tag(std::string_view name, const Attributes& attributes) override {
    const ElementTraits& traits = traits_of(name);
    if (traits.is_closed_by_sibling && open_.back().name == name) open_.pop_back();
    if (name == "body") open_.resize(1);
    Open element = open_.back();
    if (!element.is_unseen && breaks_line(name, traits)) end_block();
    if (name == "td" || name == "th") append_collapsed(block_.text, " ");
    if (traits.is_void || open_.size() == limits::element_depth) return;
    element.name = name;
    element.is_unseen = element.is_unseen || traits.is_unseen;
    element.is_link = element.is_link || name == "a";
    element.keeps_lines = element.keeps_lines || name == "pre";
    if (!element.is_unseen && !traits.is_inline) {
      const bool is_furniture = is_no_main_text(name, traits, attributes);
      elements.push_back({element.number, is_furniture,
                          name == "main" || name == "article" || attributes["role"] == "main"});
      element.number = static_cast<std::uint32_t>(elements.size() - 1);
    }
    open_.push_back(std::move(element));
  }

  void end_tag(std::string_view name) override {
    const auto element = std::find_if(open_.rbegin(), open_.rend() - 1,
                                      [&](const Open& each) { return each.name == name; });
    if (element != open_.rend() - 1) open_.erase(element.base() - 1, open_.end());
    if (!open_.back().is_unseen && breaks_line(name, traits_of(name))) end_block();
  }

  void text(std::string_view text) override {
    const Open& element = open_.back();
    if (element.is_unseen || (block_.text.empty() && trim(text).empty())) return;
    if (block_.text.empty()) block_.element = element.number;
    const std::size_t before = block_.text.size();
    if (element.keeps_lines) {
      block_.text += text;
    } else {
      append_collapsed(block_.text, text);
    }
    if (element.is_link) block_.link_bytes += block_.text.size() - before;
  }

  void end_block() {
    block_.text.resize(block_.text.find_last_not_of(" \t\r\n") + 1);
    if (!block_.text.empty() && !is_cookie_notice(block_.text)) blocks.push_back(std::move(block_));
    block_ = {};
  }

  /// A parent comes before its children, and the first stands for the document.
  std::vector<Element> elements{1};
  std::vector<Block> blocks;

 private:
  struct Open {
    std::string name;
    std::uint32_t number = 0;
    bool is_unseen = false;
    bool is_link = false;
    bool keeps_lines = false;
  };

  static bool breaks_line(std::string_view name, const ElementTraits& traits) {
    return name == "br" || !traits.is_inline;
  }

  std::vector<Open> open_{1};
  Block block_;
};

void add_up(const std::vector<Block>& blocks, std::vector<Element>& elements,
            bool counts_furniture) {
  for (Element& element : elements)
    element = {element.parent, element.is_furniture, element.is_main};
  for (const Block& block : blocks) {
    Element& element = elements[block.element];
    if (element.is_furniture && !counts_furniture) continue;
    element.prose += block.prose();
    element.bytes += block.text.size();
    element.link_bytes += block.link_bytes;
  }
  for (std::size_t i = elements.size(); i-- > 1;) {
    Element& parent = elements[elements[i].parent];
    parent.prose += elements[i].prose;
    parent.bytes += elements[i].bytes;
    parent.link_bytes += elements[i].link_bytes;
  }
}

/// What holds most of a page's prose is no furniture, whatever its class says.
void leave_out_furniture(const std::vector<Block>& blocks, std::vector<Element>& elements) {
  add_up(blocks, elements, true);
  for (Element& element : std::span(elements).subspan(1)) {
    element.is_furniture =
        (element.is_furniture && element.prose <= share_of_no_furniture * elements[0].prose) ||
        elements[element.parent].is_furniture;
  }
  add_up(blocks, elements, false);
}

/// Finds the innermost element that has nearly all of the prose, or most of it and says that it is
/// main.
std::size_t find_content(const std::vector<Element>& elements) {
  std::size_t content = 0;
  for (std::size_t i = 1; i < elements.size(); ++i) {
    const Element& element = elements[i];
    const double share = element.is_main ? share_of_main : share_of_content;
    if (element.prose > share * elements[0].prose && element.bytes >= least_content_bytes)
      content = i;
  }
  return content;
}

}  // namespace

std::string main_text_of(std::string_view html) {
  Outliner page;
  tokenize_html(html, page);
  page.end_block();
  std::vector<Element>& elements = page.elements;
  leave_out_furniture(page.blocks, elements);
  const std::size_t content = find_content(elements);
  // On a page that lists others, the links are the content.
  const auto link_share = [](const Element& element) {
    return static_cast<double>(element.link_bytes) / static_cast<double>(element.bytes + 1);
  };
  const bool is_listing = link_share(elements[content]) > links_of_listing;
  std::vector<bool> is_kept(elements.size());
  is_kept[content] = true;
  for (std::size_t i = content + 1; i < elements.size(); ++i) {
    const bool is_links = !is_listing && link_share(elements[i]) > links_of_list;
    is_kept[i] = is_kept[elements[i].parent] && !elements[i].is_furniture && !is_links;
  }
  std::string text;
  // A page has its teasers and buttons once for each size of screen.
  std::unordered_set<std::string_view> seen;
  for (const Block& block : page.blocks) {
    if (!is_kept[block.element] || !seen.insert(block.text).second) continue;
    text.append(text.empty() ? "" : "\n").append(block.text);
  }
  return text;
}

}  // namespace webkind
