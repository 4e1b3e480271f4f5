#include "web/content/main_text.h"

#include <algorithm>
#include <span>
#include <vector>

#include "base/reused.h"
#include "base/strings.h"
#include "text/word_index.h"
#include "web/content/regions.h"
#include "web/content/seen_texts.h"
#include "web/html/open_elements.h"

namespace webkind {
namespace {

// The thresholds below were chosen on the training pages of WCXB.
/// A shorter paragraph counts as prose only in proportion.
constexpr double full_paragraph = 250;
/// An element is the content, or no boilerplate after all, from these shares of the page's prose.
constexpr double share_of_content = 0.9;
constexpr double share_of_main = 0.5;
constexpr double share_of_no_boilerplate = 0.85;
constexpr std::size_t least_content_bytes = 1500;
/// A page is a listing, and an element a list of links, from these shares of text in links.
constexpr double links_of_listing = 0.25;
constexpr double links_of_list = 0.8;

/// Reading stops at this many block elements and runs of text, which take some 40 bytes each.
constexpr std::size_t most_parts = 2000000;

struct Element {
  std::uint32_t parent = 0;
  /// Says whether its own name or class calls it boilerplate, and later whether it is left out.
  bool is_boilerplate = false;
  bool is_main = false;
  bool is_kept = false;
  /// The amounts of text within it. Prose is what stands in long paragraphs outside links.
  double prose = 0;
  std::size_t bytes = 0;
  std::size_t link_bytes = 0;
};

struct Block {
  std::string_view text;
  std::uint32_t element = 0;
  std::size_t link_bytes = 0;
  [[nodiscard]] double prose() const {
    const auto plain = static_cast<double>(text.size() - std::min(link_bytes, text.size()));
    return plain * std::min(1.0, plain / full_paragraph);
  }
};

/// Beside menus and banners, these are the things around a text that say something of its topic but
/// are no part of it.
bool is_no_main_text(const StartTag& tag) {
  const auto& [name, traits, attributes] = tag;
  static const WordIndex asides = WordIndex::of(
      {"actions",    "attachment", "attribution", "badges",      "byline",     "caption",
       "disclaimer", "facets",     "feedback",    "legal",       "pagination", "rating",
       "ratings",    "recent",     "recently",    "recommended", "signature",  "signup",
       "sort",       "stars",      "subscribe",   "userdetails", "userextras", "usertitle"});
  if (name == "figcaption" || name == "legend" || name == "video") return true;
  const std::string_view classes = attributes["class"];
  // The answers of an accordion are hidden at first, and its questions are buttons.
  if (region_of(tag, Region::content) != Region::content)
    return name == "nav" || !(contains(classes, "ccordion") || contains(classes, "faq"));
  for (std::size_t at = 0; at < classes.size(); ++at) {
    RunningHash word;
    for (; at < classes.size() && is_letter(classes[at]); ++at) word.add(to_lower(classes[at]));
    if (asides.has(word)) return true;
  }
  return false;
}

/// Reads a page into its blocks of text and the tree of elements that hold them.
class BlockReader {
 public:
  BlockReader() { elements->emplace_back(); }

  void start_tag(const StartTag& tag) {
    const auto& [name, traits, attributes] = tag;
    open_.close_sibling_of(tag);
    if (name == "body") open_.close_all();
    Open element = open_.innermost();
    if (!element.is_unseen && breaks_line(name, traits)) end_block();
    if (name == "td" || name == "th") append_collapsed(*text_, " ");
    if (traits.is_void || open_.is_full()) return;
    element.is_unseen = element.is_unseen || traits.is_unseen;
    element.is_link = element.is_link || name == "a";
    element.keeps_lines = element.keeps_lines || name == "pre";
    if (!element.is_unseen && !traits.is_inline) {
      elements->push_back({element.index, is_no_main_text(tag),
                           name == "main" || name == "article" || attributes["role"] == "main"});
      element.index = static_cast<std::uint32_t>(elements->size() - 1);
    }
    open_.open(name, element);
  }

  void end_tag(std::string_view name, const ElementTraits& traits) {
    open_.close(name);
    if (!open_.innermost().is_unseen && breaks_line(name, traits)) end_block();
  }

  void text(std::string_view text) {
    const Open& element = open_.innermost();
    if (element.is_unseen || (text_->empty() && trim(text).empty())) return;
    if (text_->empty()) block_.element = element.index;
    const std::size_t before = text_->size();
    if (element.keeps_lines) {
      *text_ += text;
    } else {
      append_collapsed(*text_, text);
    }
    if (element.is_link) block_.link_bytes += text_->size() - before;
  }

  [[nodiscard]] bool is_done() const { return elements->size() + blocks->size() > most_parts; }

  void end_block() {
    if (text_->empty()) return;
    text_->resize(text_->find_last_not_of(" \t\r\n") + 1);
    if (!text_->empty() && !is_cookie_notice(*text_))
      blocks->push_back({arena_->keep(*text_), block_.element, block_.link_bytes});
    block_ = {};
    text_->clear();
  }

  /// A parent comes before its children, and the first stands for the document.
  Reused<std::vector<Element>> elements;
  Reused<std::vector<Block>> blocks;

 private:
  struct Open {
    /// The index of the innermost block element.
    std::uint32_t index = 0;
    bool is_unseen = false;
    bool is_link = false;
    bool keeps_lines = false;
  };

  static bool breaks_line(std::string_view name, const ElementTraits& traits) {
    return name == "br" || !traits.is_inline;
  }

  OpenElements<Open> open_;
  /// The block that is being read, whose text is in `text_`.
  Block block_;
  Reused<std::string> text_;
  Reused<TextArena> arena_;
};

void add_up(const std::vector<Block>& blocks, std::vector<Element>& elements,
            bool counts_boilerplate) {
  for (Element& element : elements)
    element = {element.parent, element.is_boilerplate, element.is_main};
  for (const Block& block : blocks) {
    Element& element = elements[block.element];
    if (element.is_boilerplate && !counts_boilerplate) continue;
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

/// What holds most of a page's prose is no boilerplate, whatever its class says.
void leave_out_boilerplate(const std::vector<Block>& blocks, std::vector<Element>& elements) {
  add_up(blocks, elements, true);
  for (Element& element : std::span(elements).subspan(1)) {
    element.is_boilerplate =
        (element.is_boilerplate && element.prose <= share_of_no_boilerplate * elements[0].prose) ||
        elements[element.parent].is_boilerplate;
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

std::string main_text_of(const Html& html) {
  BlockReader page;
  html.outline().read(page);
  page.end_block();
  std::vector<Element>& elements = *page.elements;
  leave_out_boilerplate(*page.blocks, elements);
  const std::size_t content = find_content(elements);
  // On a page that lists others, the links are the content.
  const auto link_share = [](const Element& element) {
    return static_cast<double>(element.link_bytes) / static_cast<double>(element.bytes + 1);
  };
  const bool is_listing = link_share(elements[content]) > links_of_listing;
  elements[content].is_kept = true;
  for (std::size_t i = content + 1; i < elements.size(); ++i) {
    const bool is_links = !is_listing && link_share(elements[i]) > links_of_list;
    elements[i].is_kept =
        elements[elements[i].parent].is_kept && !elements[i].is_boilerplate && !is_links;
  }
  std::string text;
  text.reserve(elements[content].bytes + page.blocks->size());
  // A page has its teasers and buttons once for each size of screen.
  SeenTexts seen(page.blocks->size());
  for (const Block& block : *page.blocks) {
    if (!elements[block.element].is_kept || !seen.add(block.text)) continue;
    text.append(text.empty() ? "" : "\n").append(block.text);
  }
  return text;
}

}  // namespace webkind
