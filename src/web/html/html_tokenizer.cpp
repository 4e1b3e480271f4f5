#include "web/html/html_tokenizer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "text/byte_block.h"
#include "web/html/character_references.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

using ByteSet = std::array<bool, 256>;

constexpr ByteSet with_spaces(std::string_view bytes) {
  ByteSet set{};
  for (const char c : std::string_view(" \t\n\f\r")) set[static_cast<unsigned char>(c)] = true;
  for (const char c : bytes) set[static_cast<unsigned char>(c)] = true;
  return set;
}

constexpr ByteSet spaces = with_spaces("");
constexpr ByteSet between_attributes = with_spaces("/");
constexpr ByteSet after_tag_name = with_spaces("/>");
constexpr ByteSet after_attribute_name = with_spaces("/>=");
constexpr ByteSet after_bare_value = with_spaces(">");

/// Counts the small letters, digits and hyphens that `text` starts with, as far as one look shows.
/// Most names have no other bytes.
std::size_t plain_prefix(std::string_view text) {
  if (text.size() < ByteBlock::size) return 0;
  const ByteBlock block(text);
  return static_cast<std::size_t>(
      std::countr_one(block.within('a', 'z') | block.within('0', '9') | block.within('-', '-')));
}

/// Says whether `text` starts with `name`, and that is all of a tag's name.
bool starts_with_name(std::string_view text, std::string_view name) {
  return text.size() > name.size() &&
         after_tag_name[static_cast<unsigned char>(text[name.size()])] &&
         starts_ignoring_case(text, name);
}

/// Finds where the end tag of a raw text element starts.
std::size_t end_of_raw_text(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find('<'); at != npos; at = text.find('<', at + 1)) {
    if (text.substr(at + 1).starts_with('/') && starts_with_name(text.substr(at + 2), name))
      return at;
  }
  return text.size();
}

/// Within "<!--" and "-->", a script may write another, whose end tag is not its own.
std::size_t end_of_script(std::string_view text) {
  std::size_t end_of_escape = 0;
  bool is_in_written_script = false;
  for (std::size_t at = text.find('<'); at != npos; at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    const bool is_escaped = at < end_of_escape;
    is_in_written_script = is_in_written_script && is_escaped;
    if (rest.starts_with('/') && starts_with_name(rest.substr(1), "script")) {
      if (!std::exchange(is_in_written_script, false)) return at;
    } else if (is_escaped) {
      is_in_written_script = is_in_written_script || starts_with_name(rest, "script");
    } else if (rest.starts_with("!--")) {
      // Looking no further than the next end tag keeps a page of many scripts linear.
      const std::size_t next_end = at + end_of_raw_text(text.substr(at), "script");
      const std::string_view near = text.substr(0, next_end);
      const std::size_t close = near.find("-->", at + 2);
      if (close == npos && !mentions(near.substr(at), {"<script"})) return next_end;
      end_of_escape = close == npos ? text.find("-->", at + 2) : close;
    }
  }
  return text.size();
}

class HtmlTokenizer {
 public:
  HtmlTokenizer(std::string_view html, std::size_t start, HtmlTokens& out)
      : size_(html.size()), rest_(html.substr(start)), out_(&out) {}

  std::size_t run(std::size_t wanted) {
    while (!rest_.empty() && out_->tokens.size() < wanted) {
      if (rest_.front() != '<') add_resolved(take(rest_.find('<')));
      if (!rest_.empty()) read_markup();
    }
    return size_ - rest_.size();
  }

 private:
  using Type = HtmlToken::Type;

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_while(const ByteSet& set, bool is_in, std::size_t least = 0) {
    while (least < rest_.size() && set[static_cast<unsigned char>(rest_[least])] == is_in) ++least;
    return take(least);
  }

  /// Takes what stands before the byte, and drops the byte itself.
  std::string_view take_through(char byte) {
    const std::string_view before = take(rest_.find(byte));
    take(1);
    return before;
  }

  void add(Type type, std::string_view text) {
    out_->tokens.push_back({.text = text, .type = type});
  }

  void add_resolved(std::string_view text) {
    if (!text.empty()) add(Type::text, resolved(text, false, out_->arena));
  }

  void read_markup() {
    const char second = rest_.size() > 1 ? rest_[1] : ' ';
    if (is_letter(second)) {
      if (read_tag(Type::start_tag)) read_raw_body(out_->tokens.back().text);
    } else if (second == '/' && rest_.size() > 2 && is_letter(rest_[2])) {
      read_tag(Type::end_tag);
    } else if (rest_.starts_with("<!--")) {
      skip_comment();
    } else if (second == '!' || second == '?' || (second == '/' && rest_.size() > 2)) {
      take_through('>');
    } else {
      add(Type::text, take(1));
    }
  }

  void skip_comment() {
    std::size_t end = rest_.find('>', 4);
    while (end != npos && !rest_.substr(0, end).ends_with("--") &&
           !rest_.substr(4, end - 4).ends_with("--!"))
      end = rest_.find('>', end + 1);
    take(end);
    take(1);
  }

  std::string_view take_value() {
    take_while(spaces, true);
    if (!rest_.starts_with('=')) return {};
    take(1);
    take_while(spaces, true);
    if (rest_.starts_with('"') || rest_.starts_with('\'')) return take_through(take(1).front());
    return take_while(after_bare_value, false);
  }

  std::string_view take_tag_name() {
    const std::size_t plain = plain_prefix(rest_);
    const std::string_view name = take_while(after_tag_name, false, plain);
    return name.size() > plain ? out_->arena.keep(to_lower(name)) : name;
  }

  /// Returns true where the element may have a body. A tag that the page's end cuts off is dropped.
  bool read_tag(Type type) {
    std::vector<RawAttribute>& attributes = out_->attributes;
    HtmlToken tag{.offset = static_cast<std::uint32_t>(size_ - rest_.size()),
                  .first_attribute = static_cast<std::uint32_t>(attributes.size()),
                  .type = type};
    rest_.remove_prefix(type == Type::start_tag ? 1 : 2);
    tag.text = take_tag_name();
    std::string_view gap = take_while(between_attributes, true);
    for (; !rest_.empty() && rest_.front() != '>'; gap = take_while(between_attributes, true)) {
      const std::string_view name =
          take_while(after_attribute_name, false, std::max<std::size_t>(plain_prefix(rest_), 1));
      const std::string_view value = take_value();
      if (tag.attribute_count == limits::attributes) continue;
      ++tag.attribute_count;
      tag.attribute_bits |= RawAttribute::bit_of(name);
      attributes.push_back({name, value});
    }
    if (take(1).empty()) return false;
    tag.traits = &traits_of(tag.text);
    out_->tokens.push_back(tag);
    // Heeding the slash goes against the standard, but it is what XHTML and SVG mean.
    return !gap.ends_with('/');
  }

  void read_raw_body(std::string_view name) {
    if (name.size() < 3) return;
    if (name == "script") {
      add(Type::script, take(end_of_script(rest_)));
    } else if (name == "style") {
      take(end_of_raw_text(rest_, name));
    } else if (name == "title" || name == "textarea") {
      add_resolved(take(end_of_raw_text(rest_, name)));
    } else if (name == "iframe" || name == "noembed" || name == "noframes" || name == "xmp") {
      add(Type::text, take(end_of_raw_text(rest_, name)));
    } else if (name == "plaintext") {
      add(Type::text, take(npos));
    }
  }

  std::size_t size_;
  std::string_view rest_;
  HtmlTokens* out_;
};

}  // namespace

std::size_t tokenize_html(std::string_view html, std::size_t start, std::size_t wanted,
                          HtmlTokens& out) {
  return HtmlTokenizer(html, start, out).run(wanted);
}

}  // namespace webkind
