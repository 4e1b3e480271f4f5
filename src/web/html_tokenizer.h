#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// A start tag's attributes. They last only as long as the call that was given them.
class Attributes {
 public:
  /// `name` is in lower case. Where two attributes have one name, the first counts.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
    if ((present_ & bit_of(name)) == 0) return std::nullopt;
    return search(name);
  }
  /// Says how many bytes of the page stand before the tag.
  [[nodiscard]] std::size_t offset() const { return offset_; }

  /// The value, empty where there is no such attribute.
  std::string_view operator[](std::string_view name) const { return find(name).value_or(""); }

 private:
  friend class HtmlTokenizer;

  static constexpr std::uint64_t bit_of(std::string_view name) {
    const std::size_t letter = static_cast<unsigned char>(name.front()) % 32U;
    return std::uint64_t{1} << ((letter + (11 * name.size())) % 64);
  }
  [[nodiscard]] std::optional<std::string_view> search(std::string_view name) const;

  /// A bit for the first letter and length of each name, since most searches are in vain.
  std::uint64_t present_ = 0;
  std::size_t offset_ = 0;
  /// As they stand in the page. Most are never asked for, so a value is resolved only then.
  std::vector<std::pair<std::string_view, std::string_view>> raw_;
  mutable std::deque<std::string> resolved_;
};

/// Receives tokens as they stand: names are in lower case, and nothing balances the tags.
class HtmlHandler {
 public:
  HtmlHandler() = default;
  HtmlHandler(const HtmlHandler&) = delete;
  HtmlHandler& operator=(const HtmlHandler&) = delete;
  virtual ~HtmlHandler() = default;

  virtual void start_tag(std::string_view name, const Attributes& attributes) = 0;
  virtual void end_tag(std::string_view /*name*/) {}
  /// Character references are resolved. One run of text may come in several calls.
  /// The bodies of scripts and styles, which are half of the web's bytes, do not come here.
  virtual void text(std::string_view /*text*/) {}
  /// Gets the body of a script, just after its start tag.
  virtual void script(std::string_view /*body*/) {}
  /// Ends tokenizing early.
  [[nodiscard]] virtual bool is_done() const { return false; }
};

/// By HTML's section 13.2.5, for text in any charset that has ASCII at its usual places.
/// A test holds it to libxml2's tokenizer, which copies every byte and is five times as slow.
void tokenize_html(std::string_view html, HtmlHandler& handler);

}  // namespace webkind
