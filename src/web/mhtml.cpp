#include "web/mhtml.h"

#include <array>
#include <charconv>
#include <map>

#include "base/base64.h"
#include "base/strings.h"
#include "web/charset.h"

namespace webkind {
namespace {

/// The names are in lower case.
using Fields = std::map<std::string, std::string>;

Fields take_fields(std::string_view& text) {
  Fields fields;
  std::string* last = nullptr;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (trim(line).empty()) break;
    const bool continues = last != nullptr && is_space(line.front());
    if (!continues) last = &fields[to_lower(line.substr(0, line.find(':')))];
    *last += trim(continues ? line : line.substr(line.find(':') + 1));
  }
  return fields;
}

std::string without_quoted_printable(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view after = text.substr(i + 1, 2);
    unsigned char code = 0;
    if (text[i] != '=') {
      bytes += text[i];
    } else if (after.starts_with('\n') || after == "\r\n") {
      i += after.starts_with('\n') ? 1 : 2;
    } else if (after.size() == 2 &&
               std::from_chars(after.begin(), after.end(), code, 16).ptr == after.end()) {
      bytes += static_cast<char>(code);
      i += 2;
    } else {
      bytes += '=';
    }
  }
  return bytes;
}

std::string boundary_in(std::string_view type) {
  const std::size_t start = to_lower(type).find("boundary=");
  if (start == std::string::npos) return {};
  type.remove_prefix(type.find('=', start) + 1);
  return "--" + std::string(type.starts_with('"') ? type.substr(1, type.find('"', 1) - 1)
                                                  : type.substr(0, type.find(';')));
}

}  // namespace

std::optional<SavedPage> read_mhtml(std::string_view bytes) {
  const auto starts = [&](const char* field) { return starts_ignoring_case(bytes, field); };
  if (std::ranges::none_of(
          std::array{"From:", "MIME-Version:", "Subject:", "Date:", "Content-Type:"}, starts))
    return std::nullopt;
  Fields head = take_fields(bytes);
  if (!head.contains("mime-version")) return std::nullopt;
  Fields part = head;
  const std::string boundary = boundary_in(head["content-type"]);
  while (!starts_ignoring_case(part["content-type"], "text/html")) {
    const std::size_t start =
        boundary.empty() ? std::string_view::npos : bytes.find('\n', bytes.find(boundary));
    if (start == std::string_view::npos) return std::nullopt;
    bytes.remove_prefix(start + 1);
    part = take_fields(bytes);
  }
  if (!boundary.empty()) bytes = bytes.substr(0, bytes.find(boundary));
  SavedPage page{.html = std::string(bytes),
                 .charset = charset_of_content_type(part["content-type"]).value_or("")};
  const std::string encoding = to_lower(part["content-transfer-encoding"]);
  if (encoding == "quoted-printable") page.html = without_quoted_printable(bytes);
  if (encoding == "base64") page.html = decode_base64(bytes).value_or("");
  for (const std::string& url : {part["content-location"], head["snapshot-content-location"]}) {
    if (is_web_address(url)) page.url = url;
  }
  return page;
}

}  // namespace webkind
