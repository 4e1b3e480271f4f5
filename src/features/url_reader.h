#pragma once

#include "features/reader.h"

namespace webkind {

/// Says whether a URL has a user, an unusual port or an IP address, which only a verbatim reading
/// sees.
bool has_unusual_authority(const Url& url);

/// Sets `text` to "^host/path$", folded, from which models take their n-grams. Returns the host.
std::string_view write_url_text(const Url& url, std::string& text);
/// Gives that text of a UrlReader's tokens, with spaces for the words that were left out.
std::string_view url_text_of(const Tokens& tokens);

/// Reads the words of an address. The suffix is a word such as ".org", and "/" stands between the
/// host and the path.
class UrlReader final : public Reader {
 public:
  using Reader::Reader;

  void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const override;

 private:
  /// Appends the words of a part of a URL, and then the glosses of those that are foreign.
  void append_runs(std::string_view folded, WordList& words) const;
};

}  // namespace webkind
