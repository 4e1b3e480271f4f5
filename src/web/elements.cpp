#include "web/elements.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "base/strings.h"

namespace webkind {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::size_t longest_notice = 1200;

bool contains_any(std::string_view text, Words parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

std::unordered_map<std::string_view, ElementTraits> make_traits() {
  std::unordered_map<std::string_view, ElementTraits> traits;
  const auto mark = [&](bool ElementTraits::* trait, std::string_view names) {
    for (const auto name : split(names, " ")) traits[name].*trait = true;
  };
  mark(&ElementTraits::is_inline,
       "a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd mark nobr q s "
       "samp script small span strike strong style sub sup svg time tt u var wbr");
  mark(
      &ElementTraits::is_void,
      "area base basefont br col embed frame hr img input keygen link meta param source track wbr");
  mark(&ElementTraits::is_closed_by_sibling, "a button dd dt li option p select td th tr");
  mark(&ElementTraits::is_heading, "h1 h2 h3 h4 h5 h6");
  return traits;
}

bool names_a_notice(std::string_view names) {
  // "cookie" alone would catch a baker's "category-cookies".
  return contains_any(names, {"consent", "gdpr", "onetrust", "cookiebot"}) ||
         (contains(names, "cookie") &&
          contains_any(names, {"banner", "notic", "bar", "law", "polic", "popup", "messag", "modal",
                               "warn"}));
}

bool is_furniture_word(std::string_view word) {
  return word.ends_with("nav") || word.ends_with("menu") || word.ends_with("footer") ||
         is_among(word,
                  Words{"navbar", "navigation", "sidebar", "breadcrumb", "breadcrumbs", "share",
                        "sharing", "social", "newsletter", "modal", "popup", "related", "comments",
                        "copyright", "login", "advert", "advertisement"});
}

/// A name's last telling word says what the element is: "main-nav-wrapper" is a menu, while
/// "nav-open" and "has-sidebar" are states of something that holds the content too.
bool names_furniture(std::string_view names) {
  std::string_view head;
  bool is_state = false;
  for (std::size_t start = 0; start < names.size();) {
    const auto* end = std::find_if_not(names.begin() + start, names.end(), is_lower);
    const std::string_view word(names.begin() + start, end);
    is_state = is_state || is_among(word, Words{"has", "with", "no", "is", "content"});
    if (!is_among(word, Words{"", "wrapper", "wrap", "container", "area", "bar", "box", "inner",
                              "links", "list", "item", "buttons", "icons", "posts", "section"})) {
      head = word;
    }
    start += word.size() + 1;
    if (end != names.end() && !is_space(*end)) continue;
    if (!is_state && is_furniture_word(head)) return true;
    head = {};
    is_state = false;
  }
  return false;
}

bool is_hidden(const Attributes& attributes) {
  return attributes.find("hidden") ||
         contains_any(to_lower(attributes["style"]), {"display:none", "display: none"});
}

}  // namespace

ElementTraits traits_of(std::string_view name) {
  static const auto traits = make_traits();
  const auto found = traits.find(name);
  return found == traits.end() ? ElementTraits() : found->second;
}

Region region_of(std::string_view name, const Attributes& attributes, Region outer) {
  if (outer == Region::unseen ||
      is_among(name, Words{"script", "style", "noscript", "template", "svg", "iframe", "noembed",
                           "noframes", "select", "datalist", "textarea", "title"})) {
    return Region::unseen;
  }
  // These start afresh, so that a menu left unclosed above them does not swallow the page.
  const std::string_view role = attributes["role"];
  if (is_among(name, Words{"html", "body", "main"}) || role == "main") return Region::content;
  if (outer == Region::notice || name == "article") return outer;

  const std::string names = to_lower(attributes["id"]) + ' ' + to_lower(attributes["class"]) + ' ';
  if (names_a_notice(names)) return Region::notice;
  const bool is_furniture =
      outer == Region::furniture ||
      is_among(name, Words{"nav", "footer", "aside", "button", "label", "dialog", "menu"}) ||
      is_among(role, Words{"navigation", "contentinfo", "complementary", "menu", "menubar",
                           "dialog", "search"}) ||
      names_furniture(names) || is_hidden(attributes);
  return is_furniture ? Region::furniture : Region::content;
}

bool is_cookie_notice(std::string_view text) {
  if (text.size() > longest_notice || !contains(text, "ookie")) return false;
  return contains_any(to_lower(text),
                      {"use cookies", "uses cookies", "use of cookies", "accept cookies",
                       "all cookies", "cookie polic", "cookie settings", "cookie preferences",
                       "consent", "browser", "browsing", "privacy", "third part", "third-part"});
}

}  // namespace webkind
