#include "web/html/html.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "web/html/charset.h"

namespace webkind {

OrFault<Html> Html::of(std::string_view bytes, Charsets charsets, Warnings& warnings) {
  if (bytes.size() > limits::document_bytes)
    return Fault::error(reason::too_large, "the page is larger than 32 MiB");
  if (bytes.starts_with("%PDF-") || bytes.starts_with("WARC/"))
    return Fault::error(reason::not_html, "a PDF or WARC file, not an HTML page");
  Html html(bytes);
  const std::string_view label =
      !charsets.forced.empty() || charset_of_bom(bytes) ? charsets.forced : charsets.of_header;
  html.charset_ =
      label.empty() ? declared_charset(html.outline_).value_or("UTF-8") : require_charset(label);
  // Many servers say Latin-1 of every page, and no real text in it is valid UTF-8 unless it is
  // ASCII.
  const bool is_mislabelled =
      charsets.forced.empty() && html.charset_ == require_charset("latin1") && is_utf8(bytes);
  const std::string_view text =
      decode(bytes, is_mislabelled ? "UTF-8" : std::string_view(html.charset_), *html.converted_,
             warnings);
  if (is_binary(text)) return Fault::error(reason::not_html, "binary data, not an HTML page");
  // Where the bytes are the text, the tokens from the search for a meta tag serve on.
  if (text.data() != bytes.data()) html.outline_ = Outline(text);
  return html;
}

}  // namespace webkind
