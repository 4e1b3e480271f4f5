#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/fault.h"

namespace webkind {

/// A body from an archive, a store or the web, without chunks and compression.
struct PageBytes {
  std::string bytes;
  /// The charset that the HTTP header or the archive declared, if any.
  std::string charset;
  /// Whether the bytes are only the start of the body.
  bool is_truncated = false;
};

/// The value of a field in the head of an HTTP message or a WARC record; empty where it has none.
std::string_view field_of(std::string_view head, std::string_view name);

/// An HTTP response as it was sent.
struct HttpResponse {
  /// The status line and the fields, with the empty line after them.
  std::string head;
  std::string body;
  /// Whether the body is known to be cut off, whatever its own framing shows.
  bool is_truncated = false;
  /// The charset that an archive states. It counts where neither the head nor the page names one.
  std::string archived_charset;

  /// Returns nothing where `message` does not start as a response.
  static std::optional<HttpResponse> parse(std::string message);

  [[nodiscard]] int status() const;
  [[nodiscard]] std::string_view field(std::string_view name) const { return field_of(head, name); }
  /// Gives the value of each line with this name.
  [[nodiscard]] std::vector<std::string_view> fields(std::string_view name) const;

  /// By its Content-Type or, without one, by its start.
  [[nodiscard]] bool is_html() const;

  /// The body without chunks and compression, as far as it is whole. Archives often keep the fields
  /// of a body that they have decoded, or drop those of one that they have not, so the bytes
  /// decide.
  [[nodiscard]] OrFault<PageBytes> decoded(std::size_t limit) const;
  /// The same without a copy: the bytes are left empty where they would equal `body`.
  [[nodiscard]] OrFault<PageBytes> decoded(std::size_t limit, bool& equals_body) const;
};

}  // namespace webkind
