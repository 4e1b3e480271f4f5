#include "web/html/mhtml.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/base64.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

/// A root may be a multipart/alternative, and a mail may wrap all in a multipart/mixed.
constexpr int deepest_multipart = 3;

std::string_view take_mime_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// A whole message, or a part of one (RFC 2045, section 2.4).
struct MimeEntity {
  explicit MimeEntity(std::string_view bytes) : body(bytes) {
    while (!trim(take_mime_line(body)).empty()) {
    }
    head = bytes.substr(0, bytes.size() - body.size());
  }

  /// The value of a field, unfolded.
  [[nodiscard]] std::string field(std::string_view name) const {
    for (std::string_view rest = head; !rest.empty();) {
      const std::string_view line = take_mime_line(rest);
      if (!starts_ignoring_case(line, name) || !line.substr(name.size()).starts_with(':')) continue;
      std::string value(trim(line.substr(name.size() + 1)));
      while (rest.starts_with(' ') || rest.starts_with('\t')) value += trim(take_mime_line(rest));
      return value;
    }
    return {};
  }

  std::string_view head;
  std::string_view body;
  bool is_truncated = false;
};

/// The value of a parameter of a Content-Type, without its quotes.
std::string_view mime_parameter(std::string_view type, std::string_view name) {
  for (std::size_t equals = type.find('='); equals != npos; equals = type.find('=')) {
    const std::string_view key = trim(type.substr(0, equals));
    type = trim(type.substr(equals + 1));
    const bool is_quoted = type.starts_with('"');
    if (is_quoted) type.remove_prefix(1);
    const std::string_view value = type.substr(0, type.find(is_quoted ? '"' : ';'));
    if (equal_ignoring_case(key.substr(key.find_last_of("; \t\"") + 1), name)) return trim(value);
    type.remove_prefix(value.size());
  }
  return {};
}

/// Takes what stands before the next delimiter line (RFC 2046, section 5.1.1), and drops that
/// line. Takes nothing where none follows. Comparing only at the starts of lines keeps it linear.
std::optional<std::string_view> take_to_delimiter(std::string_view& text,
                                                  std::string_view boundary) {
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view before = text.substr(0, text.size() - rest.size());
    const std::string_view line = take_mime_line(rest);
    if (!line.starts_with("--") || !line.substr(2).starts_with(boundary)) continue;
    const std::string_view after = trim(line.substr(2 + boundary.size()));
    if (!after.empty() && after != "--") continue;
    text = after.empty() ? rest : "";
    if (before.ends_with('\n')) before.remove_suffix(before.ends_with("\r\n") ? 2 : 1);
    return before;
  }
  return std::nullopt;
}

std::string_view without_angle_brackets(std::string_view id) {
  return id.starts_with('<') && id.ends_with('>') ? id.substr(1, id.size() - 2) : id;
}

/// The root is the part that `start` names (RFC 2387, section 3.2), or else the one from the
/// address that was saved, or else the first page.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `deepest_multipart`
std::optional<MimeEntity> root_of(const MimeEntity& entity, int depth = 0) {
  const std::string type = entity.field("Content-Type");
  if (is_html_type(type)) return entity;
  const std::string_view boundary = mime_parameter(type, "boundary");
  std::string_view rest = entity.body;
  if (boundary.empty() || depth == deepest_multipart || !take_to_delimiter(rest, boundary))
    return std::nullopt;
  const std::string_view start = without_angle_brackets(mime_parameter(type, "start"));
  const std::string address = entity.field("Snapshot-Content-Location");
  std::optional<MimeEntity> first;
  while (!rest.empty()) {
    const auto whole = take_to_delimiter(rest, boundary);
    MimeEntity part(whole ? *whole : std::exchange(rest, {}));
    part.is_truncated = !whole;
    const auto page = root_of(part, depth + 1);
    if (!page) continue;
    if (start.empty() ? address.empty() || part.field("Content-Location") == address
                      : without_angle_brackets(part.field("Content-ID")) == start)
      return page;
    if (!first) first = page;
  }
  return first;
}

bool starts_with_field(std::string_view text) {
  const auto* end = std::ranges::find_if_not(
      text, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
  return end != text.begin() && end != text.end() && *end == ':';
}

/// By RFC 2045, section 6.7. White space at a line's end was added on the way, and is dropped.
std::string without_quoted_printable(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    std::string_view line = take_mime_line(text);
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    const bool is_soft_break = line.ends_with('=');
    if (is_soft_break) line.remove_suffix(1);
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string_view digits = line.substr(i + 1, 2);
      unsigned char code = 0;
      const bool is_escape =
          line[i] == '=' && digits.size() == 2 &&
          std::from_chars(digits.begin(), digits.end(), code, 16).ptr == digits.end();
      bytes += is_escape ? static_cast<char>(code) : line[i];
      if (is_escape) i += 2;
    }
    if (!is_soft_break && !text.empty()) bytes += '\n';
  }
  return bytes;
}

std::optional<std::string> body_of(const MimeEntity& part) {
  const std::string encoding = to_lower(part.field("Content-Transfer-Encoding"));
  if (encoding == "quoted-printable") return without_quoted_printable(part.body);
  if (encoding != "base64") return std::string(part.body);
  // Lines hold whole groups of four digits, so only the last can have been cut within one.
  return decode_base64(part.is_truncated ? part.body.substr(0, part.body.rfind('\n') + 1)
                                         : part.body);
}

}  // namespace

std::optional<OrFault<SavedPage>> read_mhtml(std::string_view bytes) {
  if (bytes.starts_with(utf8_bom)) bytes.remove_prefix(utf8_bom.size());
  bytes = trim(bytes);
  if (!starts_with_field(bytes)) return std::nullopt;
  const MimeEntity message(bytes);
  const bool is_mhtml = starts_ignoring_case(message.field("Content-Type"), "multipart/related");
  if (!is_mhtml && message.field("MIME-Version").empty()) return std::nullopt;
  const auto root = root_of(message);
  if (!root && !is_mhtml) return std::nullopt;
  if (!root) return Fault::error(reason::not_html, "an MHTML file without an HTML part");
  auto html = body_of(*root);
  if (!html) return Fault::error(reason::unreadable, "the page in this MHTML file is not base64");
  SavedPage page{.html = std::move(*html),
                 .charset = charset_of_content_type(root->field("Content-Type")).value_or(""),
                 .is_truncated = root->is_truncated};
  for (const std::string& url :
       {root->field("Content-Location"), message.field("Snapshot-Content-Location")}) {
    if (is_web_address(url)) page.url = url;
  }
  return page;
}

}  // namespace webkind
