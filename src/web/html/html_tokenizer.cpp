#include "web/html/html_tokenizer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "base/limits.h"
#include "base/strings.h"
#include "web/html/character_references.h"
#include "web/html/raw_text.h"
#include "web/html/vector_targets.h"

#define HWY_TARGET_INCLUDE "web/html/html_tokenizer.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace webkind::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// So many bytes are tested at once, each for one bit of a mask.
constexpr std::size_t window = 32;
constexpr hn::CappedTag<std::uint8_t, window> bytes;
using Bytes = hn::Vec<decltype(bytes)>;
using Matches = hn::Mask<decltype(bytes)>;

HWY_INLINE Bytes load(const char* at) {
  return hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(at));
}
HWY_INLINE Bytes each(int byte) { return hn::Set(bytes, static_cast<std::uint8_t>(byte)); }

/// Matches HTML's five spaces and two more characters, by the low four bits of each byte.
HWY_INLINE Matches spaces_and(Bytes text, std::uint8_t at_14, std::uint8_t at_15) {
  const Bytes table = hn::Dup128VecFromValues(bytes, ' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0,
                                              '\f', '\r', at_14, at_15);
  return hn::Eq(hn::TableLookupBytesOr0(table, hn::And(text, each(0x8F))), text);
}

// Each of these tests the bytes from `at`, and may look at two more.
struct Is {
  HWY_INLINE Matches operator()(const char* at) const { return hn::Eq(load(at), each(byte)); }
  char byte;
};
struct IsNoSpace {
  HWY_INLINE Matches operator()(const char* at) const {
    return hn::Not(spaces_and(load(at), 0, 0));
  }
};
struct EndsTagName {
  HWY_INLINE Matches operator()(const char* at) const { return spaces_and(load(at), '>', '/'); }
};
struct EndsAttributeName {
  HWY_INLINE Matches operator()(const char* at) const {
    return hn::Or(EndsTagName()(at), Is{'='}(at));
  }
};
struct EndsBareValue {
  HWY_INLINE Matches operator()(const char* at) const { return spaces_and(load(at), '>', 0); }
};
/// Matches the start of each comment, and of each end tag whose name has this first letter.
struct MayEndRawText {
  HWY_INLINE Matches operator()(const char* at) const {
    const Bytes third = hn::Or(load(at + 2), each(0x20));
    return hn::And(Is{'<'}(at), hn::Or(hn::Eq(third, each(letter)), hn::Eq(third, each('-'))));
  }
  char letter;
};
/// Matches what ends the tidy part of a text: a tag, a reference, a control character, two spaces,
/// or the first byte of what may be an invisible character or a wide space.
struct EndsTidyText {
  HWY_INLINE Matches operator()(const char* at) const {
    const Bytes text = load(at);
    const Matches markup = hn::Or(hn::Eq(text, each('<')), hn::Eq(text, each('&')));
    const Matches blank =
        hn::Or(hn::Lt(text, each(' ')), hn::Lt(hn::Max(text, load(at + 1)), each(' ' + 1)));
    // Dashes and quotation marks are U+2010 to U+2027, which start as most wide spaces do.
    const Matches mark = hn::And(hn::Eq(load(at + 1), each(0x80)),
                                 hn::Lt(hn::Sub(load(at + 2), each(0x90)), each(0x18)));
    const Matches wide =
        hn::Or(hn::Or(hn::Eq(text, each(0xC2)), hn::Eq(hn::Or(text, each(1)), each(0xEF))),
               hn::AndNot(mark, hn::Eq(text, each(0xE2))));
    return hn::Or(hn::Or(markup, blank), wide);
  }
};

template <std::size_t Size, class Test>
HWY_INLINE std::uint64_t bits_at(const char* at, Test test) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < Size; i += hn::Lanes(bytes))
    bits |= hn::BitsFromMask(bytes, test(at + i)) << i;
  return bits;
}

HWY_INLINE std::uint64_t word_at(const void* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// Reads a word of `at`, and clears its bytes from index `size` on. `size` is from -24 to 32.
HWY_INLINE std::uint64_t cut_word_at(const char* at, std::ptrdiff_t size) {
  static constexpr std::array<std::uint64_t, 8> masks{UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                      UINT64_MAX};
  return word_at(at) & word_at(reinterpret_cast<const char*>(masks.data()) + window - size);
}

HWY_INLINE std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  std::uint64_t high = 0;
  const std::uint64_t low = hwy::Mul128(a, b, &high);
  return low ^ high;
}

/// Each step looks at a whole window, so that no loop depends on the length of a name or of most
/// values. Such loops end too often for a processor to predict them.
class HtmlTokenizer {
 public:
  HtmlTokenizer(std::string_view html, HtmlTokens& out)
      : begin_(html.data()),
        end_(html.data() + html.size()),
        near_end_(end_ - std::min(html.size(), 4 * window)),
        out_(&out) {}

  std::size_t run(std::size_t start, std::size_t wanted) {
    constexpr std::size_t most_tokens_of_step = 4;
    std::vector<HtmlToken>& tokens = out_->tokens;
    if (tokens.size() < wanted + most_tokens_of_step) tokens.resize(wanted + most_tokens_of_step);
    next_token_ = tokens.data() + out_->token_count;
    make_room_for_attributes(out_->attribute_count);
    const char* at = begin_ + start;
    for (const HtmlToken* last = tokens.data() + wanted; next_token_ < last && at != end_;)
      at = HWY_LIKELY(at < near_end_) ? read_usual(at) : read_any(at);
    out_->token_count = static_cast<std::size_t>(next_token_ - tokens.data());
    out_->attribute_count = count_attributes();
    return offset_of(at);
  }

 private:
  using Type = HtmlToken::Type;
  using Padded = std::array<char, 4 * window>;

  [[nodiscard]] std::size_t count_attributes() const {
    return static_cast<std::size_t>(next_attribute_ - out_->attributes.data());
  }

  /// Leaves room for all that one tag may have, and one more.
  HWY_NOINLINE void make_room_for_attributes(std::size_t count) {
    std::vector<RawAttribute>& all = out_->attributes;
    if (all.size() <= count + limits::attributes) all.resize(count + (4 * limits::attributes));
    next_attribute_ = all.data() + count;
    last_roomy_attribute_ = all.data() + all.size() - limits::attributes - 1;
  }

  [[nodiscard]] std::uint32_t offset_of(const char* at) const {
    return static_cast<std::uint32_t>(at - begin_);
  }
  [[nodiscard]] char peek(const char* at, std::ptrdiff_t ahead = 0) const {
    return ahead < end_ - at ? at[ahead] : '\0';
  }
  [[nodiscard]] const char* after(const char* at) const { return at == end_ ? at : at + 1; }

  /// Copies the last bytes of a page, so that a whole window of them can be read.
  static HWY_NOINLINE Padded padded(const char* at, const char* end) {
    Padded copy{};
    std::copy(at, end, copy.data());
    return copy;
  }

  template <class Test>
  static HWY_NOINLINE const char* find_in_last(const char* at, const char* end, Test test) {
    const Padded copy = padded(at, end);
    for (std::ptrdiff_t done = 0; done < end - at; done += window) {
      if (const std::uint64_t bits = bits_at<window>(copy.data() + done, test); bits != 0)
        return at + std::min(done + std::countr_zero(bits), end - at);
    }
    return end;
  }

  /// Gives the end of the page where no byte passes the test.
  template <std::size_t Size = window, class Test>
  HWY_INLINE const char* find(const char* at, Test test) const {
    for (; HWY_LIKELY(end_ - at >= std::ptrdiff_t{Size} + 2); at += Size) {
      if (const std::uint64_t bits = bits_at<Size>(at, test); bits != 0)
        return at + std::countr_zero(bits);
    }
    return find_in_last(at, end_, test);
  }
  HWY_INLINE const char* find_byte(const char* at, char byte) const {
    return find<2 * window>(at, Is{byte});
  }

  HtmlToken& add(Type type, std::string_view text) {
    return *next_token_++ = {.text = text, .type = type};
  }

  void add_resolved(std::string_view text) {
    if (!text.empty()) add(Type::text, resolved(text, false, out_->arena));
  }

  /// Reads a text, or some white space and a tag. Each `read_` function returns where to go on.
  /// This one checks no bounds, and leaves all but the short, known names to `read_any`.
  HWY_INLINE const char* read_usual(const char* at) {
    const int indent = std::countr_zero(bits_at<2 * window>(at, IsNoSpace()));
    const char* const start = at + indent;
    if (*start != '<') return indent < int{2 * window} ? read_text(at, start) : read_any(at);
    // The name's end mostly lies in the same look, and then need not wait for its start.
    std::uint64_t ends = (bits_at<2 * window>(at, EndsTagName()) >> 2U) >> (indent % 64);
    if (HWY_UNLIKELY(indent > 52)) ends = bits_at<window>(start + 2, EndsTagName());
    const char* const name_end = start + 2 + std::countr_zero(ends | (1U << 8U));
    const bool is_end_tag = start[1] == '/';
    const char* const name = start + 1 + int{is_end_tag};
    const std::ptrdiff_t size = name_end - name;
    if (HWY_UNLIKELY(size >= 8)) return read_any(at);
    const std::uint64_t after_name = std::uint64_t{1} << (8U * static_cast<unsigned>(size));
    const Element element =
        element_index.find_short((word_at(name) & (after_name - 1)) | after_name);
    if (HWY_UNLIKELY(!element.is_known())) return read_any(at);
    return read_rest_of_tag(name_end, {.text = {name, name_end},
                                       .offset = offset_of(start),
                                       .indent = static_cast<std::uint8_t>(indent),
                                       .element = element,
                                       .type = is_end_tag ? Type::end_tag : Type::start_tag});
  }

  HWY_NOINLINE const char* read_any(const char* at) {
    const char* const first = find(at, IsNoSpace());
    if (first == end_ || *first != '<' || first - at > UINT8_MAX) return read_text(at, first);
    return read_markup(first, static_cast<std::uint8_t>(first - at));
  }

  /// `first` is the first byte that is no space.
  HWY_NOINLINE const char* read_text(const char* at, const char* first) {
    const char* last = find(first, EndsTidyText());
    const char* end = peek(last) == '<' ? last : find(last, IsNoSpace());
    if (peek(end) != '<' || last == first || std::max(first - at, end - last) >= UINT8_MAX) {
      end = find_byte(end, '<');
      add_resolved({at, end});
      return end;
    }
    HtmlToken& token = add(Type::tidy_text, {at, end});
    token.indent = static_cast<std::uint8_t>(first - at);
    token.trailer = static_cast<std::uint8_t>(end - last + (last[-1] == ' ' ? 1 : 0));
    return end;
  }

  const char* read_markup(const char* at, std::uint8_t indent) {
    const bool is_end_tag = peek(at, 1) == '/';
    if (HWY_LIKELY(is_letter(peek(at, is_end_tag ? 2 : 1))))
      return read_tag(at, is_end_tag, indent);
    if (indent > 0) add(Type::text, {at - indent, at});
    const std::string_view rest(at, end_);
    if (rest.starts_with("<!--")) return skip_comment(at);
    if (rest.starts_with("<!") || rest.starts_with("<?") || (is_end_tag && rest.size() > 2))
      return after(find_byte(at, '>'));
    add(Type::text, {at, 1});
    return at + 1;
  }

  const char* skip_comment(const char* at) const {
    const char* end = find_byte(at + 4, '>');
    while (end != end_ && !std::string_view(at, end).ends_with("--") &&
           !std::string_view(at + 4, end).ends_with("--!"))
      end = find_byte(end + 1, '>');
    return after(end);
  }

  const char* read_tag(const char* start, bool is_end_tag, std::uint8_t indent) {
    const char* const first = start + (is_end_tag ? 2 : 1);
    const char* const end = find(first, EndsTagName());
    std::string_view name(first, end);
    if (std::ranges::any_of(name, is_upper)) name = out_->arena.keep(to_lower(name));
    if (end == end_) return drop_cut_tag(start, indent);
    return read_rest_of_tag(end, {.text = name,
                                  .offset = offset_of(start),
                                  .indent = indent,
                                  .element = element_index.find(name),
                                  .type = is_end_tag ? Type::end_tag : Type::start_tag});
  }

  HWY_NOINLINE const char* drop_cut_tag(const char* start, std::uint8_t indent) {
    if (indent > 0) add(Type::text, {start - indent, start});
    return end_;
  }

  /// `at` is the end of the tag's name, which is not that of the page.
  HWY_INLINE const char* read_rest_of_tag(const char* at, const HtmlToken& named) {
    HtmlToken& tag = *next_token_ = named;
    if (*at != '>') {
      at = read_attributes(at, tag);
      if (HWY_UNLIKELY(at == end_)) return drop_cut_tag(begin_ + tag.offset, tag.indent);
    }
    ++next_token_;
    if (HWY_LIKELY(!element_traits[tag.element].is_raw && after_slash_ != at) ||
        tag.type != Type::start_tag)
      return at + 1;
    return read_after_start_tag(at, tag);
  }

  /// HTML ignores the slash that ends a tag, except in SVG, but XHTML means it. An element that
  /// would hide the rest of the page is therefore ended here, unless its end tag follows.
  HWY_NOINLINE const char* read_after_start_tag(const char* at, const HtmlToken& tag) {
    static constexpr ByElement<bool> has_fallback(true, {"audio", "canvas", "video"});
    const Element element = tag.element;
    const ElementTraits& traits = element_traits[element];
    if (after_slash_ == at && (traits.is_raw || traits.is_unseen || has_fallback[element]) &&
        (element == "svg" || !has_own_end_tag({at + 1, end_}, tag.text))) {
      *next_token_++ = {
          .text = tag.text, .offset = offset_of(at), .element = element, .type = Type::end_tag};
      return at + 1;
    }
    return traits.is_raw ? read_raw_body(at + 1, element) : at + 1;
  }

  /// Returns where the tag's last byte is.
  HWY_INLINE const char* read_attributes(const char* at, HtmlToken& tag) {
    if (HWY_UNLIKELY(next_attribute_ > last_roomy_attribute_))
      make_room_for_attributes(count_attributes());
    RawAttribute* const first = next_attribute_;
    RawAttribute* next = first;
    RawAttribute* const no_classes = first + limits::attributes;
    RawAttribute* classes = no_classes;
    std::uint64_t name_bits = 0;
    do {
      const char* end = read_usual_attribute(at, *next);
      bool is_class = false;
      if (HWY_LIKELY(end != nullptr)) {
        is_class = starts_as_class(at + 1);
      } else {
        at = skip_gap(at);
        if (at == end_ || *at == '>') break;
        end = read_any_attribute(at, *next);
        is_class = next->name_end - next->name == 5 && starts_ignoring_case({at, 5}, "class");
      }
      at = end;
      if (HWY_UNLIKELY(next == first + limits::attributes)) continue;
      const std::string_view name(begin_ + next->name, next->name_end - next->name);
      name_bits |= RawAttribute::bit_of(name);
      classes = std::min(classes, is_class ? next : no_classes);
      ++next;
    } while (at == end_ || *at != '>');
    tag.first_attribute = static_cast<std::uint32_t>(count_attributes());
    tag.attribute_count = static_cast<std::uint16_t>(next - first);
    tag.attribute_bits = name_bits;
    if (classes != no_classes)
      tag.class_number = number_of({begin_ + classes->value, begin_ + classes->value_end});
    next_attribute_ = next;
    return at;
  }

  /// Reads one space, a name and a value in double quotes, or else returns null. Both ends of the
  /// value come from one look, which need not wait for the name's.
  HWY_INLINE const char* read_usual_attribute(const char* at, RawAttribute& attribute) const {
    if (HWY_UNLIKELY(at >= near_end_ || *at != ' ')) return nullptr;
    const char* const name = at + 1;
    std::uint64_t quotes = bits_at<2 * window>(name, Is{'"'});
    const int size = std::countr_zero(bits_at<window>(name, EndsAttributeName()));
    if (HWY_UNLIKELY(size == 0 || std::countr_zero(quotes) != size + 1 || name[size] != '='))
      return nullptr;
    quotes &= quotes - 1;
    const char* const end =
        quotes != 0 ? name + std::countr_zero(quotes) : find_byte(name + (2 * window), '"');
    attribute.name = offset_of(name);
    attribute.name_end = attribute.name + static_cast<std::uint32_t>(size);
    attribute.value = attribute.name_end + 2;
    attribute.value_end = offset_of(end);
    return after(end);
  }

  HWY_NOINLINE const char* skip_gap(const char* gap) {
    const char* at = find(gap, IsNoSpace());
    while (peek(at) == '/') at = find(at + 1, IsNoSpace());
    if (at != gap && at[-1] == '/') after_slash_ = at;
    return at;
  }

  HWY_NOINLINE const char* read_any_attribute(const char* name, RawAttribute& attribute) const {
    const char* const name_end = find(name + 1, EndsAttributeName());
    std::string_view value;
    const char* const end = read_value(name_end, value);
    attribute = {offset_of(name), offset_of(name_end), offset_of(value.begin()),
                 offset_of(value.end())};
    return end;
  }

  static HWY_INLINE bool starts_as_class(const char* attribute) {
    constexpr std::uint64_t case_bits = 0x2020202020;
    constexpr unsigned other_bits = 16;
    return (word_at(attribute) | case_bits) << other_bits == ElementIndex::key_of("class=")
                                                                 << other_bits;
  }

  /// `at` is the end of the attribute's name.
  HWY_INLINE const char* read_value(const char* at, std::string_view& value) const {
    at = find(at, IsNoSpace());
    value = {at, at};
    if (peek(at) != '=') return at;
    at = find(at + 1, IsNoSpace());
    if (peek(at) == '"' || peek(at) == '\'') {
      value = {at + 1, find_byte(at + 1, *at)};
      return after(value.end());
    }
    value = {at, find(at, EndsBareValue())};
    return value.end();
  }

  [[nodiscard]] HWY_INLINE std::uint64_t hash_of(std::string_view value) const {
    std::uint64_t hash = value.size();
    for (const char* at = value.begin();; at += window) {
      const std::ptrdiff_t size = std::min<std::ptrdiff_t>(value.end() - at, window);
      Padded copy;  // NOLINT(cppcoreguidelines-pro-type-member-init): seldom needed
      const char* from =
          HWY_LIKELY(end_ - at >= std::ptrdiff_t{window}) ? at : (copy = padded(at, end_)).data();
      hash = mix(cut_word_at(from, size) ^ 0xA0761D6478BD642F,
                 cut_word_at(from + 8, size - 8) ^ hash ^ 0xE7037ED1A0B428DB) ^
             mix(cut_word_at(from + 16, size - 16) ^ 0x8EBC6AF09C88C6E3,
                 cut_word_at(from + 24, size - 24) ^ 0x589965CC75374CC3);
      if (at + size == value.end()) return mix(hash, 0x9E3779B97F4A7C15);
    }
  }

  HWY_INLINE std::uint16_t number_of(std::string_view classes) {
    constexpr std::size_t most_tries = 8;
    if (classes.empty()) return ClassNumber::none;
    const std::uint64_t hash = hash_of(classes);
    const std::uint32_t fingerprint = static_cast<std::uint32_t>(hash) | 1U;
    const std::size_t home = 1 + (((hash >> 32U) * (ClassNumber::shared - most_tries)) >> 32U);
    for (std::size_t number = home; number < home + most_tries; ++number) {
      std::uint32_t& slot = out_->class_hashes[number];
      // One test serves for a known value and a new one, since which it is cannot be predicted.
      if (std::min(slot, slot ^ fingerprint) != 0) continue;
      slot = fingerprint;
      return static_cast<std::uint16_t>(number);
    }
    return ClassNumber::shared;
  }

  const char* end_of_raw_body(const char* at, Element element) const {
    const std::string_view name = element_names[element.index()];
    for (;; ++at) {
      at = find<2 * window>(at, MayEndRawText{name[0]});
      const std::string_view rest(at, end_);
      if (rest.empty() || starts_with_end_tag(rest, name)) return at;
      if (element == "script" && rest.starts_with("<!--")) return at + end_of_script(rest);
    }
  }

  HWY_NOINLINE const char* read_raw_body(const char* at, Element element) {
    const std::string_view body(at, element == "plaintext" ? end_ : end_of_raw_body(at, element));
    if (element == "title" || element == "textarea") {
      add_resolved(body);
    } else if (element != "style") {
      add(element == "script" ? Type::script : Type::text, body);
    }
    return body.end();
  }

  const char* begin_;
  const char* end_;
  /// Before this, four windows can be read.
  const char* near_end_;
  /// Where the last slash between attributes ended. A tag that ends there closes itself.
  const char* after_slash_ = nullptr;
  HtmlTokens* out_;
  HtmlToken* next_token_ = nullptr;
  RawAttribute* next_attribute_ = nullptr;
  const RawAttribute* last_roomy_attribute_ = nullptr;
};

std::size_t tokenize(std::string_view html, std::size_t start, std::size_t wanted,
                     HtmlTokens& out) {
  return HtmlTokenizer(html, out).run(start, wanted);
}

}  // namespace
}  // namespace webkind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace webkind {

HWY_EXPORT(tokenize);

std::size_t tokenize_html(std::string_view html, std::size_t start, std::size_t wanted,
                          HtmlTokens& out) {
  return HWY_DYNAMIC_DISPATCH(tokenize)(html, start, wanted, out);
}

}  // namespace webkind
#endif
