#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace webkind {

/// A start tag's attributes. They last only as long as the call that was given them.
class Attributes {
 public:
  explicit Attributes(const unsigned char** names_and_values) : pairs_(names_and_values) {}

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;
  /// The value, empty where there is no such attribute.
  std::string_view operator[](std::string_view name) const { return find(name).value_or(""); }

 private:
  const unsigned char** pairs_;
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
  virtual void text(std::string_view /*text*/) {}
  /// Ends tokenizing early.
  [[nodiscard]] virtual bool is_done() const { return false; }
};

enum class HtmlBytes : std::uint8_t {
  utf8,
  /// Only ASCII will come out right, which is enough to look for a declared charset.
  undecoded
};

/// Streams `html` through libxml2's HTML5 tokenizer.
void tokenize_html(std::string_view html, HtmlBytes bytes, HtmlHandler& handler);

}  // namespace webkind
