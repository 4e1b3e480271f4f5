#include "store/visit.h"

#include <xxhash.h>

#include "base/strings.h"
#include "formats/streams/decompressors.h"
#include "tasks/content.h"
#include "tasks/item_kind.h"
#include "web/addresses/credentials.h"
#include "web/addresses/fragment.h"
#include "web/content/script_shell.h"

namespace webkind {
namespace {

/// Only what is plainly an address's password goes, so that no markup or script is harmed.
std::string html_without_passwords(std::string_view html) {
  constexpr std::string_view delimiters = "/\\?#\"<> \t\r\n";
  std::string kept;
  for (std::size_t at = 0; (at = html.find('@')) != npos; html.remove_prefix(at + 1)) {
    const std::size_t start = html.substr(0, at).find_last_of(delimiters) + 1;
    at = html.rfind('@', html.find_first_of(delimiters, at));
    const bool is_password =
        html.substr(0, start).ends_with("//") && contains(html.substr(start, at - start), ":");
    kept.append(html.substr(0, is_password ? start : at + 1));
  }
  return kept.append(html);
}

}  // namespace

std::int64_t hash_of(std::string_view bytes) {
  return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

bool awaits_browser(const Item& item) {
  if (!item.shared_bytes || item.is_rendered()) return false;
  const auto* html = std::get_if<Html>(&item.shared_bytes->html());
  return html != nullptr && needs_browser(*html);
}

Visit Visit::of(const Item& item, std::span<const Record> records, PageParts parts) {
  const WebPage& page = *item.web_page();
  Visit visit{.fetched = page.fetched.value_or(FetchReport()),
              .final_url = page.final_url,
              .parts = std::move(parts)};
  visit.is_shell = visit.fetched.depth && awaits_browser(item);
  if (std::string fragment = fragment_of(item.url); page.is_rendered || is_route(fragment))
    visit.fragment = std::move(fragment);
  drop_credentials(visit.parts.components);
  visit.parts.keywords = without_credentials(visit.parts.keywords);
  if (records.front().form || records.front().reason == reason::no_forms) {
    visit.record = {.input = records.front().input};
    visit.parts.forms.assign(records.begin(), records.end());
  } else {
    visit.record = records.front();
  }
  const auto* html = std::get_if<PageBytes>(&page.body);
  const auto decoded = html == nullptr ? page.decoded() : Fault();
  if (html == nullptr) html = std::get_if<PageBytes>(&decoded);
  if (html != nullptr && !item.fault) {
    visit.charset = html->charset;
    visit.packed_html = compress(Compression::zstd, html_without_passwords(html->bytes));
    visit.is_truncated = html->is_truncated;
    visit.is_rendered = page.is_rendered;
    visit.content_hash = hash_of(html->bytes);
  }
  return visit;
}

}  // namespace webkind
