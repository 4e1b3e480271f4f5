#include "formats/http_message.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "formats/decompressors.h"
#include "web/charset.h"

namespace webkind {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Returns nothing where `body` does not start with a chunk. Unless the head announces chunks, they
/// must run to their proper end.
std::optional<std::string> without_chunks(std::string_view body, bool is_announced) {
  std::optional<std::string> joined;
  while (!body.empty()) {
    const std::string_view line = take_line(body);
    const std::string_view digits = trim(line.substr(0, line.find(';')));
    std::size_t size = 0;
    const auto [end, code] = std::from_chars(digits.begin(), digits.end(), size, 16);
    if (code != std::errc() || end != digits.end()) break;
    if (size == 0) return joined.value_or("");
    const std::string_view chunk = body.substr(0, size);
    body.remove_prefix(chunk.size());
    if (!trim(take_line(body)).empty()) break;
    (joined ? *joined : joined.emplace()).append(chunk);
  }
  return is_announced ? joined : std::nullopt;
}

/// Returns nothing where the body is not compressed.
std::optional<std::string> without_compression(std::string_view body, std::string_view announced,
                                               std::size_t limit) {
  if (const auto format = compression_by_magic(body)) return decompress(*format, body, limit).bytes;
  if (announced.empty() && is_utf8(body.substr(0, body.substr(0, 64).rfind('<') + 1)) &&
      trim(body).starts_with('<'))
    return std::nullopt;
  // These have no magic number, so the proof is that they decode.
  for (const Compression format : {Compression::zlib, Compression::brotli, Compression::deflate}) {
    const bool is_announced = contains(announced, format == Compression::brotli ? "br" : "deflate");
    auto [bytes, is_whole] = decompress(format, body, limit);
    if (!bytes.empty() &&
        (is_whole || bytes.size() > limit || (is_announced && bytes.size() > body.size())))
      return std::move(bytes);
  }
  return std::nullopt;
}

}  // namespace

std::string_view field_of(std::string_view head, std::string_view name) {
  while (!head.empty()) {
    const std::string_view line = take_line(head);
    if (starts_ignoring_case(line, name) && line.substr(name.size()).starts_with(':'))
      return trim(line.substr(name.size() + 1));
  }
  return {};
}

bool is_html_type(std::string_view content_type) {
  return starts_ignoring_case(content_type, "text/html") ||
         starts_ignoring_case(content_type, "application/xhtml");
}

std::optional<HttpResponse> HttpResponse::parse(std::string message) {
  if (!starts_ignoring_case(message, "HTTP/")) return std::nullopt;
  std::string_view rest = message;
  HttpResponse response;
  // A server may send interim responses, such as "100 Continue", before the real one.
  while (response.head.empty() ||
         (response.status() / 100 == 1 && starts_ignoring_case(rest, "HTTP/"))) {
    const std::string_view start = rest;
    while (!trim(take_line(rest)).empty()) {
    }
    response.head = start.substr(0, start.size() - rest.size());
  }
  response.body = std::move(message.erase(0, message.size() - rest.size()));
  return response;
}

int HttpResponse::status() const {
  int status = 0;
  std::from_chars(head.data() + (head.find(' ') + 1), head.data() + head.size(), status);
  return status;
}

std::vector<std::string_view> HttpResponse::fields(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const std::string_view line : split(head, "\n")) {
    if (const std::string_view value = field_of(line, name); !value.empty())
      values.push_back(value);
  }
  return values;
}

bool HttpResponse::is_html() const {
  if (const auto type = field("Content-Type"); !type.empty()) return is_html_type(type);
  const std::string start = to_lower(std::string_view(body).substr(0, 512));
  return contains(start, "<html") || contains(start, "<!doctype html") || contains(start, "<title");
}

OrFault<PageBytes> HttpResponse::decoded(std::size_t limit) const {
  PageBytes page{.charset = charset_of_content_type(field("Content-Type")).value_or("")};
  page.bytes = without_chunks(body, contains(to_lower(field("Transfer-Encoding")), "chunked"))
                   .value_or(body);
  // A server may compress a file that is compressed already.
  std::string announced = to_lower(field("Content-Encoding"));
  for (int layer = 0; layer < 2 && page.bytes.size() <= limit; ++layer) {
    auto plain = without_compression(page.bytes, std::exchange(announced, ""), limit);
    if (!plain) break;
    page.bytes = std::move(*plain);
  }
  if (page.bytes.size() > limit)
    return Fault::error(reason::too_large, fmt::format("larger than {} bytes", limit));
  return page;
}

}  // namespace webkind
