#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/items.h"

namespace webkind {

/// The value of a field in the head of an HTTP message or a WARC record; empty where it has none.
std::string_view field_of(std::string_view head, std::string_view name);

/// Whether a Content-Type is that of HTML.
bool is_html_type(std::string_view content_type);

/// An HTTP response as it was sent.
struct HttpResponse {
  /// The status line and the fields, with the empty line after them.
  std::string head;
  std::string body;

  /// Nothing where `message` does not start as a response.
  static std::optional<HttpResponse> parse(std::string message);

  [[nodiscard]] int status() const;
  [[nodiscard]] std::string_view field(std::string_view name) const { return field_of(head, name); }
  /// By its Content-Type or, without one, by its start.
  [[nodiscard]] bool is_html() const;

  /// The body without chunks and compression, as far as it is whole. Archives often keep the fields
  /// of a body that they have decoded, or drop those of one that they have not, so the bytes
  /// decide.
  [[nodiscard]] OrFault<Document> document(std::size_t limit) const;
};

}  // namespace webkind
