#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "web/html/elements.h"
#include "web/html/html_tokenizer.h"

namespace webkind {

/// A view of a start tag's attributes. The values that it gives outlast it, until the outline is
/// read again.
class Attributes {
 public:
  Attributes(const HtmlToken& tag, const char* page, HtmlTokens& list)
      : tag_(&tag), page_(page), list_(&list) {}

  /// `name` is in lower case. Where two attributes have one name, the first counts.
  [[nodiscard, gnu::always_inline]] std::optional<std::string_view> find(
      std::string_view name) const {
    const RawAttribute* raw = find_raw(name);
    return raw == nullptr ? std::nullopt : std::optional(value_of(*raw));
  }
  /// The value, empty where there is no such attribute.
  [[gnu::always_inline]] std::string_view operator[](std::string_view name) const {
    const RawAttribute* raw = find_raw(name);
    return raw == nullptr ? "" : value_of(*raw);
  }
  [[nodiscard, gnu::always_inline]] bool has(std::string_view name) const {
    return find_raw(name) != nullptr;
  }
  /// Gives a value with its character references as they are.
  [[nodiscard, gnu::always_inline]] std::optional<std::string_view> find_unresolved(
      std::string_view name) const {
    const RawAttribute* raw = find_raw(name);
    if (raw == nullptr) return std::nullopt;
    return std::string_view(page_ + raw->value, raw->value_end - raw->value);
  }
  /// Rules out several attributes in one test. It is true of a few tags that have none of them.
  template <class... Names>
  [[nodiscard, gnu::always_inline]] bool may_have(const Names&... names) const {
    return (tag_->attribute_bits & (RawAttribute::bit_of(names) | ...)) != 0;
  }

  [[nodiscard]] std::uint16_t class_number() const { return tag_->class_number; }
  /// The byte offset of the tag in the page.
  [[nodiscard]] std::size_t offset() const { return tag_->offset; }

 private:
  /// Most look-ups are of absent attributes, which the bit mask rules out quickly. Inlining makes
  /// the bit and the name constants.
  [[nodiscard, gnu::always_inline]] const RawAttribute* find_raw(std::string_view name) const {
    if (!may_have(name)) return nullptr;
    const RawAttribute* raw = list_->attributes.data() + tag_->first_attribute;
    for (const RawAttribute* end = raw + tag_->attribute_count; raw != end; ++raw) {
      if (raw->name_end - raw->name != name.size()) continue;
      if (std::memcmp(page_ + raw->name, name.data(), name.size()) == 0) return raw;
      if (((page_[raw->name] ^ name[0]) & 0x1F) == 0 && is_named(*raw, name)) return raw;
    }
    return nullptr;
  }
  [[nodiscard]] bool is_named(const RawAttribute& raw, std::string_view name) const;
  [[nodiscard]] std::string_view value_of(const RawAttribute& raw) const;

  const HtmlToken* tag_;
  const char* page_;
  HtmlTokens* list_;
};

struct StartTag {
  /// In lower case.
  std::string_view name;
  const ElementTraits& traits;
  Attributes attributes;
};

/// A text with what the tokenizer saw of it in passing. A reader may take it as a plain view.
struct HtmlText {
  std::string_view all;
  /// It is `all` without the white space around it, if the rest has only single spaces, and no
  /// character that is invisible or another kind of space. Else it is empty.
  std::string_view tidy;

  operator std::string_view() const { return all; }  // NOLINT(google-explicit-constructor)
};

/// Does what `append_collapsed` does with all of the text.
void append_collapsed_text(std::string& out, const HtmlText& text);

}  // namespace webkind
