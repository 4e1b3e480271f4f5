#include "web/content/regions.h"

#include <algorithm>
#include <string>

#include "base/reused.h"
#include "base/strings.h"
#include "text/word_index.h"
#include "web/html/inline_style.h"
#include "web/html/mentions.h"
#include "web/html/word_filter.h"

namespace webkind {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::size_t longest_notice = 1200;

bool contains_any(std::string_view text, Words parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

/// The start of each of these words must stand in `telling_words` too.
bool is_boilerplate_word(std::string_view word) {
  static const WordIndex words =
      WordIndex::of({"navbar", "navigation", "sidebar", "breadcrumb", "breadcrumbs", "share",
                     "sharing", "social", "newsletter", "modal", "popup", "related", "comments",
                     "copyright", "login", "advert", "advertisement"});
  return word.ends_with("nav") || word.ends_with("menu") || word.ends_with("footer") ||
         words.has(word);
}

/// A name's last telling word says what the element is: "main-nav-wrapper" is a menu, while
/// "nav-open" and "has-sidebar" are states of something that holds the content too.
bool names_boilerplate(std::string_view names) {
  static const WordIndex states = WordIndex::of({"has", "with", "no", "is", "content"});
  static const WordIndex fillers =
      WordIndex::of({"", "wrapper", "wrap", "container", "area", "bar", "box", "inner", "links",
                     "list", "item", "buttons", "icons", "posts", "section"});
  std::string_view head;
  bool is_state = false;
  for (std::size_t start = 0; start < names.size();) {
    RunningHash hash;
    std::size_t end = start;
    while (end < names.size() && is_lower(names[end])) hash.add(names[end++]);
    is_state = is_state || states.has(hash);
    if (!fillers.has(hash)) head = names.substr(start, end - start);
    start = end + 1;
    if (end < names.size() && !is_space(names[end])) continue;
    if (!is_state && is_boilerplate_word(head)) return true;
    head = {};
    is_state = false;
  }
  return false;
}

bool is_hidden(const Attributes& attributes) {
  return attributes.has("hidden") || has_hiding_style(attributes["style"]);
}

/// Bits for what an element's id or classes speak of.
constexpr unsigned of_boilerplate = 1;
constexpr unsigned of_consent = 2;
constexpr unsigned of_cookies = 4;
constexpr unsigned is_known = 8;

constexpr WordFilter telling_words{"cookie consent",    "gdpr onetrust",  "nav",
                                   "menu modal footer", "side shar soci", "brea rela news",
                                   "popu copy comm",    "logi adve"};
constexpr unsigned groups_of_notices = 3;

unsigned notice_meaning_of(std::string_view names) {
  unsigned meaning = contains(names, "cookie") ? of_cookies : 0;
  if (contains_any(names, {"consent", "gdpr", "onetrust", "cookiebot"})) meaning |= of_consent;
  // As in "has-cookie-banner", which says what else is on the page.
  const Words states{"has-", "has_", "with-", "no-cookie", "-accepted", "-given"};
  return meaning == 0 || contains_any(names, states) ? 0 : meaning;
}

/// Within boilerplate, only a notice makes a difference.
unsigned meaning_of(std::string_view in_any_case, Region outer) {
  const unsigned groups = telling_words.groups_in(in_any_case);
  const bool may_be_notice = (groups & groups_of_notices) != 0;
  const bool may_be_boilerplate = groups > groups_of_notices && outer == Region::content;
  if (!may_be_notice && !may_be_boilerplate) return 0;
  const Reused<std::string> lower;
  append_lower(*lower, in_any_case);
  const std::string_view names = *lower += ' ';
  return (may_be_boilerplate && names_boilerplate(names) ? of_boilerplate : 0) |
         (may_be_notice ? notice_meaning_of(names) : 0);
}

bool has_boilerplate_role(const Attributes& attributes) {
  return is_among(attributes["role"], Words{"navigation", "contentinfo", "complementary", "menu",
                                            "menubar", "dialog", "search"});
}

}  // namespace

Region RegionFinder::region_named(const Attributes& attributes, Region outer) {
  const std::uint16_t number = attributes.class_number();
  std::uint8_t& of_classes = meanings_[outer == Region::content ? 0 : 1][number];
  if (of_classes == 0 || number == ClassNumber::shared)
    of_classes = static_cast<std::uint8_t>(is_known | meaning_of(attributes["class"], outer));
  unsigned meaning = of_classes;
  if (const auto id = attributes.find("id")) meaning |= meaning_of(*id, outer);
  // "cookie" alone would catch a baker's "category-cookies".
  const auto names_banner = [](std::string_view names) {
    return mentions(names,
                    {"banner", "notic", "bar", "law", "polic", "popup", "messag", "modal", "warn"});
  };
  const bool is_notice = (meaning & of_consent) != 0 ||
                         ((meaning & of_cookies) != 0 &&
                          (names_banner(attributes["id"]) || names_banner(attributes["class"])));
  if (is_notice) return Region::notice;
  return (meaning & of_boilerplate) != 0 ? Region::boilerplate : outer;
}

Region RegionFinder::region_of(const StartTag& tag, Region outer) {
  const auto& [name, traits, attributes] = tag;
  if (outer == Region::unseen || traits.is_unseen) return Region::unseen;
  // Main elements and articles ignore the outer region, so that a menu left unclosed above them
  // does not swallow the page.
  if (traits.is_main || attributes["role"] == "main") return Region::content;
  if (outer == Region::notice || traits.element == "article") return outer;

  const Region named = region_named(attributes, outer);
  if (named != Region::content) return named;
  const bool is_boilerplate =
      traits.is_boilerplate || (attributes.may_have("hidden", "style", "role") &&
                                (is_hidden(attributes) || has_boilerplate_role(attributes)));
  return is_boilerplate ? Region::boilerplate : Region::content;
}

bool is_cookie_notice(std::string_view text) {
  // A search goes from one first letter to the next, so the rarest comes first.
  if (text.size() > longest_notice || !contains(text, "kie") || !contains(text, "ookie"))
    return false;
  return mentions(text, {"use cookies", "uses cookies", "use of cookies", "accept cookies",
                         "all cookies", "cookie polic", "cookie settings", "cookie preferences",
                         "consent", "browser", "browsing", "privacy", "third part", "third-part"});
}

}  // namespace webkind
