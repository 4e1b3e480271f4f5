#pragma once

#include <cstdint>
#include <initializer_list>

#include "web/html/elements.h"

namespace webkind::extraction {

/// The elements that are told apart on the way to the main text. The model knows them by number.
// clang-format off
enum class Tag : std::uint8_t {
  other, a, article, aside, b, blockquote, body, br, button, caption, code, dd, div, dl, dt,
  figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, html, img, label, li, main, math,
  nav, noscript, ol, p, pre, script, section, sub, summary, sup, table, td, th, time, tr, ul,
  /// Any other that text flows through, and any other whose content is no text.
  phrase, unseen
};
// clang-format on

inline constexpr ByElement<Tag> tag_of = [] {
  ByElement<Tag> of;
  std::uint8_t number = 0;
  // In the order of `Tag`.
  // clang-format off
  for (const Element element : std::initializer_list<Element>{
           "a", "article", "aside", "b", "blockquote", "body", "br", "button", "caption", "code",
           "dd", "div", "dl", "dt", "figcaption", "figure", "footer", "form", "h1", "h2", "h3",
           "h4", "h5", "h6", "header", "html", "img", "label", "li", "main", "math", "nav",
           "noscript", "ol", "p", "pre", "script", "section", "sub", "summary", "sup", "table",
           "td", "th", "time", "tr", "ul"})
    of[element] = static_cast<Tag>(++number);
  // clang-format on
  of.set(Tag::b, {"strong"});
  of.set(Tag::code, {"kbd", "samp", "tt"});
  of.set(Tag::nav, {"menu"});
  of.set(Tag::aside, {"dialog"});
  of.set(Tag::math, {"m:math", "mml:math"});
  of.set(Tag::pre, {"listing", "plaintext", "xmp"});
  of.set(Tag::phrase,
         {"input", "link", "meta", "o:p", "output", "picture", "rb", "ruby", "source"});
  of.set(Tag::unseen, {"audio", "canvas", "mjx-math", "rp", "rt", "rtc", "video"});
  return of;
}();

/// A bit for each tag.
using Tags = std::uint64_t;

template <class... Each>
constexpr Tags tags(Each... each) {
  return ((Tags{1} << static_cast<unsigned>(each)) | ...);
}

constexpr bool is_in(Tag tag, Tags set) { return (tags(tag) & set) != 0; }

inline constexpr Tags headings = tags(Tag::h1, Tag::h2, Tag::h3, Tag::h4, Tag::h5, Tag::h6);
inline constexpr Tags cells = tags(Tag::td, Tag::th);
inline constexpr Tags margins = tags(Tag::nav, Tag::aside, Tag::footer, Tag::button, Tag::label);
inline constexpr Tags lists = tags(Tag::ul, Tag::ol, Tag::dl);

}  // namespace webkind::extraction
