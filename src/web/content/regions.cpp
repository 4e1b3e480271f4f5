#include "web/content/regions.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "base/reused.h"
#include "base/strings.h"
#include "text/word_index.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::size_t longest_notice = 1200;

bool contains_any(std::string_view text, Words parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

/// The start of each of these words must stand in `may_mean_something` too.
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
  return attributes.find("hidden") ||
         mentions(attributes["style"], {"display:none", "display: none"});
}

/// Bits for what an element's id or classes speak of.
constexpr unsigned of_boilerplate = 1;
constexpr unsigned of_consent = 2;
constexpr unsigned of_cookies = 4;
constexpr unsigned all_meanings = of_boilerplate | of_consent | of_cookies;

unsigned find_meaning(std::string_view in_any_case) {
  const Reused<std::string> lower;
  append_lower(*lower, in_any_case);
  const std::string_view names = *lower += ' ';
  unsigned meaning = names_boilerplate(names) ? of_boilerplate : 0;
  // One pass for all, in which four letters are compared as one number.
  for (std::string_view rest = names; rest.size() >= 4; rest.remove_prefix(1)) {
    const auto starts = [&](std::string_view part) {
      return rest.starts_with(part.substr(0, 4)) && rest.starts_with(part);
    };
    if (rest[1] != 'o' && rest[1] != 'd' && rest[1] != 'n') continue;
    if (starts("cookie")) meaning |= of_cookies;
    if (starts("consent") || starts("gdpr") || starts("onetrust") || starts("cookiebot"))
      meaning |= of_consent;
  }
  if (meaning <= of_boilerplate) return meaning;
  // As in "has-cookie-banner", which says what else is on the page.
  const bool is_state =
      contains_any(names, {"has-", "has_", "with-", "no-cookie", "-accepted", "-given"});
  return is_state ? meaning & of_boilerplate : meaning;
}

/// Says whether `names` has the first letters of any word that means something. Most have not.
bool may_mean_something(std::string_view names) {
  constexpr auto slot_of = [](std::uint32_t letters) { return (letters * 0x9E3779B1U) >> 20U; };
  constexpr auto pack = [](std::uint32_t letters, char next) {
    return (letters << 8U) | static_cast<unsigned char>(next) | 0x20U;
  };
  static constexpr auto starts = [=] {
    std::array<std::uint8_t, 4096> marked{};
    for (const std::string_view start :
         {"menu", "foot", "side", "brea", "shar", "soci", "news", "moda", "popu", "rela", "comm",
          "copy", "logi", "adve", "cook", "cons", "gdpr", "onet"})
      marked[slot_of(std::accumulate(start.begin(), start.end(), 0U, pack))] = 1;
    return marked;
  }();
  constexpr std::uint32_t nav = pack(pack(pack(0, 'n'), 'a'), 'v');
  unsigned found = 0;
  std::uint32_t letters = 0;
  for (const char c : names) {
    letters = pack(letters, c);
    found |= starts[slot_of(letters)] | static_cast<unsigned>((letters & 0xFFFFFFU) == nav);
  }
  return found != 0;
}

/// A page uses the same few classes over and over, so what they mean is remembered.
unsigned meaning_of(std::string_view names) {
  if (names.empty()) return 0;
  thread_local std::array<std::uint64_t, 8192> known{};
  const std::uint64_t hash = XXH3_64bits(names.data(), names.size());
  std::uint64_t& entry = known[(hash >> 32U) % known.size()];
  if ((entry ^ hash) > all_meanings)
    entry = (hash & ~std::uint64_t{all_meanings}) |
            (may_mean_something(names) ? find_meaning(names) : 0);
  return entry & all_meanings;
}

Region region_named(std::string_view id, std::string_view classes) {
  const unsigned meaning = meaning_of(id) | meaning_of(classes);
  // "cookie" alone would catch a baker's "category-cookies".
  const Words of_banner{"banner", "notic",  "bar",   "law", "polic",
                        "popup",  "messag", "modal", "warn"};
  const bool is_notice =
      (meaning & of_consent) != 0 ||
      ((meaning & of_cookies) != 0 && (mentions(id, of_banner) || mentions(classes, of_banner)));
  if (is_notice) return Region::notice;
  return (meaning & of_boilerplate) != 0 ? Region::boilerplate : Region::content;
}

}  // namespace

Region region_of(const StartTag& tag, Region outer) {
  const auto& [name, traits, attributes] = tag;
  if (outer == Region::unseen || traits.is_unseen) return Region::unseen;
  // Main elements and articles ignore the outer region, so that a menu left unclosed above them
  // does not swallow the page.
  const std::string_view role = attributes["role"];
  if (traits.is_main || role == "main") return Region::content;
  if (outer == Region::notice || name == "article") return outer;

  const Region named = region_named(attributes["id"], attributes["class"]);
  if (named != Region::content) return named;
  const bool is_boilerplate =
      outer == Region::boilerplate || traits.is_boilerplate || is_hidden(attributes) ||
      (!role.empty() && is_among(role, Words{"navigation", "contentinfo", "complementary", "menu",
                                             "menubar", "dialog", "search"}));
  return is_boilerplate ? Region::boilerplate : Region::content;
}

bool is_cookie_notice(std::string_view text) {
  if (text.size() > longest_notice || !contains(text, "ookie")) return false;
  return mentions(text, {"use cookies", "uses cookies", "use of cookies", "accept cookies",
                         "all cookies", "cookie polic", "cookie settings", "cookie preferences",
                         "consent", "browser", "browsing", "privacy", "third part", "third-part"});
}

}  // namespace webkind
