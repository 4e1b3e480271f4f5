#include "store/visit.h"

#include <xxhash.h>

#include "base/strings.h"
#include "formats/decompressors.h"
#include "web/credentials.h"

namespace webkind {
namespace {

/// Only what is plainly an address's password goes, so that no markup or script is harmed.
std::string html_without_passwords(std::string_view html) {
  constexpr std::string_view delimiters = "/\\?#\"'<> \t\r\n";
  std::string kept;
  for (std::size_t at = 0; (at = html.find('@')) != npos; html.remove_prefix(at + 1)) {
    const std::size_t start = html.substr(0, at).find_last_of(delimiters) + 1;
    at = html.rfind('@', html.find_first_of(delimiters, at));
    const bool is_password =
        html.substr(0, start).ends_with("://") && contains(html.substr(start, at - start), ":");
    kept.append(html.substr(0, is_password ? start : at + 1));
  }
  return kept.append(html);
}

}  // namespace

std::int64_t hash_of(std::string_view bytes) {
  return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

Visit Visit::of(const WebPage& page) {
  Visit visit{.fetched = page.fetched.value_or(FetchReport()), .final_url = page.final_url};
  const auto decoded = page.decoded();
  if (const auto* html = std::get_if<PageBytes>(&decoded)) {
    visit.charset = html->charset;
    visit.packed_html = compress(Compression::zstd, html_without_passwords(html->bytes));
    visit.is_truncated = html->is_truncated;
    visit.content_hash = hash_of(html->bytes);
  }
  return visit;
}

void Visit::drop_credentials() {
  const auto clean = [](std::string& text) {
    if (contains(text, "@") || contains(text, "%40")) text = without_credentials(text);
  };
  clean(record.error);
  clean(parts.keywords);
  for (Component& component : parts.components) {
    clean(component.text);
    clean(component.source);
  }
  for (Record& each : forms) {
    if (each.form) clean(each.form->action);
  }
}

}  // namespace webkind
