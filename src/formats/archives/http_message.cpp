#include "formats/archives/http_message.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "formats/streams/decompressors.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// A body with one layer of chunks or compression undone.
struct Unwrapped {
  std::string bytes;
  bool is_truncated = false;
};

/// Returns nothing where `body` does not start with a chunk. Unless the head announces chunks, they
/// must run to their proper end.
std::optional<Unwrapped> without_chunks(std::string_view body, bool is_announced) {
  std::optional<std::string> joined;
  while (!body.empty()) {
    const std::string_view line = take_line(body);
    const std::string_view digits = trim(line.substr(0, line.find(';')));
    std::size_t size = 0;
    const auto [end, code] = std::from_chars(digits.begin(), digits.end(), size, 16);
    if (code != std::errc() || end != digits.end()) break;
    if (size == 0) return Unwrapped{std::move(joined).value_or("")};
    const std::string_view chunk = body.substr(0, size);
    body.remove_prefix(chunk.size());
    if (!trim(take_line(body)).empty()) break;
    (joined ? *joined : joined.emplace()).append(chunk);
  }
  if (!is_announced || !joined) return std::nullopt;
  return Unwrapped{std::move(*joined), true};
}

/// Returns nothing where the body is not compressed.
std::optional<Unwrapped> without_compression(std::string_view body, std::string_view announced,
                                             std::size_t limit) {
  if (const auto format = compression_by_magic(body)) {
    Decompressed plain = decompress(*format, body, limit);
    return Unwrapped{std::move(plain.bytes), plain.is_truncated};
  }
  if (announced.empty() && is_utf8(body.substr(0, body.substr(0, 64).rfind('<') + 1)) &&
      trim(body).starts_with('<'))
    return std::nullopt;
  // zlib, Brotli and deflate have no magic number, so they are detected by trying to decode.
  for (const Compression format : {Compression::zlib, Compression::brotli, Compression::deflate}) {
    const bool is_announced = contains(announced, format == Compression::brotli ? "br" : "deflate");
    auto [bytes, is_whole, is_truncated] = decompress(format, body, limit);
    if (!bytes.empty() && (is_whole || bytes.size() > limit ||
                           (is_announced && (bytes.size() > body.size() || is_binary(body)))))
      return Unwrapped{std::move(bytes), is_truncated};
  }
  return std::nullopt;
}

bool is_shorter_than_announced(const HttpResponse& response) {
  // An archive that has decoded a body often keeps the length of what was sent.
  const std::string_view coding = response.field("Content-Encoding");
  if (!coding.empty() && !equal_ignoring_case(coding, "identity")) return false;
  const std::string_view digits = response.field("Content-Length");
  std::uint64_t length = 0;
  std::from_chars(digits.begin(), digits.end(), length);
  return response.body.size() < length;
}

/// Some servers answer 206 unasked, and its range may or may not be all that there is.
bool is_part_of_a_body(const HttpResponse& response) {
  if (response.status() != 206) return false;
  const std::string_view range = response.field("Content-Range");
  std::size_t size = 0;
  std::from_chars(range.begin() + range.rfind('/') + 1, range.end(), size);
  return !range.ends_with(fmt::format(" 0-{}/{}", size - 1, size));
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
  bool equals_body = false;
  OrFault<PageBytes> page = decoded(limit, equals_body);
  if (auto* plain = std::get_if<PageBytes>(&page); plain != nullptr && equals_body)
    plain->bytes = body;
  return page;
}

OrFault<PageBytes> HttpResponse::decoded(std::size_t limit, bool& equals_body) const {
  PageBytes page{.charset = charset_of_content_type(field("Content-Type")).value_or("")};
  const bool is_chunked = contains(to_lower(field("Transfer-Encoding")), "chunked");
  auto joined = without_chunks(body, is_chunked);
  page.is_truncated = is_truncated || (joined ? joined->is_truncated
                                              : !is_chunked && is_shorter_than_announced(*this));
  page.is_truncated = page.is_truncated || is_part_of_a_body(*this);
  equals_body = !joined;
  if (joined) page.bytes = std::move(joined->bytes);
  const auto bytes = [&] { return std::string_view(equals_body ? body : page.bytes); };
  // A server may compress a file that is compressed already.
  std::string announced = to_lower(field("Content-Encoding"));
  for (int layer = 0; layer < 2 && bytes().size() <= limit; ++layer) {
    auto plain = without_compression(bytes(), std::exchange(announced, ""), limit);
    if (!plain) break;
    equals_body = false;
    page.bytes = std::move(plain->bytes);
    page.is_truncated = page.is_truncated || plain->is_truncated;
  }
  if (bytes().size() > limit)
    return Fault::error(reason::too_large, fmt::format("larger than {} bytes", limit));
  if (page.charset.empty() && !archived_charset.empty() && !declared_charset(Outline(bytes())))
    page.charset = archived_charset;
  return page;
}

}  // namespace webkind
