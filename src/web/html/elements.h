#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace webkind {

/// The elements that some reader tells apart, and the commonest others. The first stands for all
/// the rest.
// clang-format off
inline constexpr auto element_names = std::to_array<std::string_view>({
    "", "a", "abbr", "acronym", "area", "article", "aside", "audio", "b", "base", "basefont", "bdi",
    "bdo", "big", "blockquote", "body", "br", "button", "canvas", "caption", "center", "circle",
    "cite", "code", "col", "data", "datalist", "dd", "del", "dfn", "dialog", "div", "dl", "dt",
    "em", "embed", "figcaption", "figure", "font", "footer", "form", "frame", "g", "h1", "h2", "h3",
    "h4", "h5", "h6", "head", "header", "hr", "html", "i", "iframe", "img", "input", "ins", "kbd",
    "keygen", "label", "li", "link", "listing", "m:math", "main", "mark", "math", "menu", "meta",
    "mjx-math", "mml:math", "nav", "nobr", "noembed", "noframes", "noscript", "o:p", "ol", "option",
    "output", "p", "param", "path", "picture", "plaintext", "pre", "q", "rb", "rect", "rp", "rt",
    "rtc", "ruby", "s", "samp", "script", "section", "select", "small", "source", "span", "strike",
    "strong", "style", "sub", "summary", "sup", "svg", "table", "tbody", "td", "template",
    "textarea", "th", "thead", "time", "title", "tr", "track", "tt", "u", "ul", "use", "var",
    "video", "wbr", "xmp"});
// clang-format on

/// An element's name as a number, so that `element == "body"` compares one byte.
class Element {
 public:
  /// Stands for any name that is not in `element_names`.
  constexpr Element() = default;
  /// Does not compile for such a name.
  consteval Element(const char* name) {  // NOLINT(google-explicit-constructor)
    while (element_names.at(index_) != name) ++index_;
  }
  static constexpr Element at(std::size_t index) {
    Element element;
    element.index_ = static_cast<std::uint8_t>(index);
    return element;
  }

  [[nodiscard]] constexpr std::size_t index() const { return index_; }
  [[nodiscard]] constexpr bool is_known() const { return index_ != 0; }
  constexpr bool operator==(const Element&) const = default;

 private:
  std::uint8_t index_ = 0;
};

/// Holds a value for each element.
template <class Value>
class ByElement {
 public:
  constexpr ByElement() = default;
  constexpr ByElement(const Value& value, std::initializer_list<Element> elements) {
    set(value, elements);
  }

  constexpr void set(const Value& value, std::initializer_list<Element> elements) {
    for (const Element element : elements) (*this)[element] = value;
  }
  constexpr Value& operator[](Element element) { return values_[element.index()]; }
  constexpr const Value& operator[](Element element) const { return values_[element.index()]; }

 private:
  std::array<Value, element_names.size()> values_{};
};

/// What HTML says of an element, as far as reading text goes.
struct alignas(16) ElementTraits {
  Element element;
  /// Text flows through the element, so it does not end a paragraph.
  bool is_inline = false;
  /// The element has no content and no end tag.
  bool is_void = false;
  /// A start tag of the same name closes it, as with li and p.
  bool is_closed_by_sibling = false;
  bool is_heading = false;
  bool is_bold = false;
  bool is_italic = false;
  bool is_large = false;
  /// The element's content is not shown as text.
  bool is_unseen = false;
  bool is_boilerplate = false;
  /// The element holds main content, whatever is around it.
  bool is_main = false;
  /// The element's content has no tags.
  bool is_raw = false;
};

extern const ByElement<ElementTraits> element_traits;

/// A perfect hash table of `element_names`.
class ElementIndex {
 public:
  /// Packs a name's first eight bytes, of which the first is the lowest. A 1 follows a shorter
  /// name.
  static constexpr std::uint64_t key_of(std::string_view name) {
    std::uint64_t key = 1;
    for (std::size_t at = std::min(name.size(), sizeof key); at-- > 0;)
      key = (key << 8U) | static_cast<unsigned char>(name[at]);
    return key;
  }

  consteval ElementIndex() {
    for (std::size_t i = 0; i < keys_.size(); ++i) keys_[i] = key_of(element_names[i]);
    while (!fill_slots()) multiplier_ *= first_multiplier;
  }

  /// `name` is in lower case.
  [[nodiscard]] Element find(std::string_view name) const {
    const std::size_t index = slots_[slot_of(key_of(name))];
    return Element::at(element_names[index] == name ? index : 0);
  }
  /// Takes the key of a name of under eight bytes.
  [[nodiscard]] Element find_short(std::uint64_t key) const {
    const std::size_t index = slots_[slot_of(key)];
    return Element::at(keys_[index] == key ? index : 0);
  }

 private:
  static constexpr unsigned slot_bits = 12;
  static constexpr std::uint64_t first_multiplier = 0x9E3779B97F4A7C15;

  [[nodiscard]] constexpr std::size_t slot_of(std::uint64_t key) const {
    return (key * multiplier_) >> (64 - slot_bits);
  }

  /// Returns false where two names share a slot.
  constexpr bool fill_slots() {
    slots_ = {};
    for (std::size_t i = 1; i < keys_.size(); ++i) {
      if (slots_[slot_of(keys_[i])] != 0) return false;
      slots_[slot_of(keys_[i])] = static_cast<std::uint8_t>(i);
    }
    return true;
  }

  std::uint64_t multiplier_ = first_multiplier;
  std::array<std::uint64_t, element_names.size()> keys_{};
  std::array<std::uint8_t, std::size_t{1} << slot_bits> slots_{};
};

extern const ElementIndex element_index;

}  // namespace webkind
