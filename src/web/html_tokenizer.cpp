#include "web/html_tokenizer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "text/byte_block.h"
#include "web/character_references.h"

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
      if (close == npos && !contains(to_lower(near.substr(at)), "<script")) return next_end;
      end_of_escape = close == npos ? text.find("-->", at + 2) : close;
    }
  }
  return text.size();
}

}  // namespace

std::optional<std::string_view> Attributes::search(std::string_view name) const {
  for (const auto& [own_name, value] : raw_) {
    if (own_name.size() != name.size() || !equal_ignoring_case(own_name, name)) continue;
    if (!contains(value, "&")) return value;
    append_resolved(resolved_.emplace_back(), value, true);
    return resolved_.back();
  }
  return std::nullopt;
}

class HtmlTokenizer {
 public:
  HtmlTokenizer(std::string_view html, HtmlHandler& handler)
      : size_(html.size()), rest_(html), handler_(&handler) {}

  void run() {
    while (!rest_.empty() && !handler_->is_done()) {
      if (rest_.front() != '<') give_text(take(rest_.find('<')));
      if (!rest_.empty()) read_markup();
    }
  }

 private:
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

  void give_text(std::string_view text) {
    if (contains(text, "&")) {
      text_.clear();
      append_resolved(text_, text, false);
      text = text_;
    }
    if (!text.empty()) handler_->text(text);
  }

  void read_markup() {
    const char second = rest_.size() > 1 ? rest_[1] : ' ';
    if (is_letter(second)) {
      attributes_.offset_ = size_ - rest_.size();
      take(1);
      if (read_tag()) read_start_tag();
    } else if (second == '/' && rest_.size() > 2 && is_letter(rest_[2])) {
      take(2);
      if (read_tag()) handler_->end_tag(name_);
    } else if (rest_.starts_with("<!--")) {
      skip_comment();
    } else if (second == '!' || second == '?' || (second == '/' && rest_.size() > 2)) {
      take_through('>');
    } else {
      handler_->text(take(1));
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

  /// Returns false where the page ends inside the tag.
  bool read_tag() {
    const std::size_t plain = plain_prefix(rest_);
    name_ = take_while(after_tag_name, false, plain);
    if (name_.size() > plain) name_ = lower_name_ = to_lower(name_);
    attributes_.raw_.clear();
    attributes_.present_ = 0;
    if (!attributes_.resolved_.empty()) attributes_.resolved_.clear();
    while (true) {
      is_self_closing_ = take_while(between_attributes, true).ends_with('/');
      if (rest_.empty() || rest_.front() == '>') return !take(1).empty();
      const std::string_view name =
          take_while(after_attribute_name, false, std::max<std::size_t>(plain_prefix(rest_), 1));
      const std::string_view value = take_value();
      attributes_.present_ |= Attributes::bit_of(name);
      if (attributes_.raw_.size() < limits::attributes) attributes_.raw_.emplace_back(name, value);
    }
  }

  void read_start_tag() {
    handler_->start_tag(name_, attributes_);
    // This goes against the standard, but it is what XHTML and SVG mean.
    if (is_self_closing_ || name_.size() < 3) return;
    if (name_ == "script") {
      handler_->script(take(end_of_script(rest_)));
    } else if (name_ == "style") {
      take(end_of_raw_text(rest_, name_));
    } else if (name_ == "title" || name_ == "textarea") {
      give_text(take(end_of_raw_text(rest_, name_)));
    } else if (name_ == "iframe" || name_ == "noembed" || name_ == "noframes" || name_ == "xmp") {
      handler_->text(take(end_of_raw_text(rest_, name_)));
    } else if (name_ == "plaintext") {
      handler_->text(take(npos));
    }
  }

  std::size_t size_;
  std::string_view rest_;
  HtmlHandler* handler_;
  std::string_view name_;
  std::string lower_name_;
  Attributes attributes_;
  bool is_self_closing_ = false;
  std::string text_;
};

void tokenize_html(std::string_view html, HtmlHandler& handler) {
  HtmlTokenizer(html, handler).run();
}

}  // namespace webkind
