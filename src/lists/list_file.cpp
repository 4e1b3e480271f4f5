#include "lists/list_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/streams/line_reader.h"
#include "lists/list_syntax.h"
#include "web/addresses/site_index.h"

namespace webkind {
namespace {

bool starts_page(std::string_view line) {
  line = trim(line);
  if (!take_prefix(line, "<")) return false;
  const std::string tag = to_lower(line.substr(0, line.find_first_of(" \t>")));
  return tag.starts_with("!--") ||
         is_among(tag, std::array{"!doctype", "?xml", "html", "head", "body", "title", "meta",
                                  "script", "style", "div", "center", "h1", "h2", "p", "br"});
}

bool is_whole_host(const ListEntry& entry) {
  return !entry.host.empty() && !entry.has_wildcard() && !entry.port &&
         entry_path(entry.path).empty() && !AddressRange::parse(entry.host);
}

/// Passes over the web pages within a list, whose scripts and styles can look like entries.
class PageSkipper {
 public:
  bool skips(std::string_view line) {
    line = trim(line);
    if (starts_ignoring_case(line, "<html") || starts_ignoring_case(line, "<!doctype"))
      has_seen_page = true;
    if (!has_seen_page) return false;
    // Only these are skipped whole, since a page that was cut off has no end.
    const std::string lower = to_lower(line);
    const bool was_in_code = is_in_code_;
    for (const auto& [tag, opens] :
         {std::pair{"<script", true}, {"<style", true}, {"</script", false}, {"</style", false}}) {
      if (contains(lower, tag)) is_in_code_ = opens;
    }
    return was_in_code || is_in_code_;
  }

  bool has_seen_page = false;

 private:
  bool is_in_code_ = false;
};

}  // namespace

void ListTally::skip(std::size_t line, std::string_view cause) {
  if (skipped++ == 0) first_skipped = fmt::format("line {}: {}", line, cause);
}

void ListTally::count_non_host(std::string_view unit, std::size_t number) {
  if (non_hosts++ == 0) first_non_host = fmt::format("{} {}", unit, number);
}

bool starts_document(std::string_view line) {
  line = trim(line);
  const bool is_array = take_prefix(line, "[");
  line = trim(line);
  if (!take_prefix(line, "{")) return is_array ? line.starts_with('"') : starts_page(line);
  return trim(line).empty() || contains("\"}", trim(line).substr(0, 1));
}

std::vector<std::uint32_t> read_list(const std::filesystem::path& path, std::string_view encoding,
                                     ListTally& tally, const std::function<void(ListEntry)>& take) {
  LineReader lines(path, encoding);
  ListSyntax syntax;
  PageSkipper pages;
  bool has_entries = false;
  const auto take_entry = [&](ListEntry entry) {
    has_entries = true;
    if (!is_whole_host(entry)) tally.count_non_host("line", entry.line);
    take(std::move(entry));
  };
  const std::string not_utf8 = with_options("it is not UTF-8; name its charset with `encoding`");
  for (Line line; lines.next(line);) {
    if (!has_entries && starts_document(line.text))
      fail_in(lines.name(), "it is HTML, XML or JSON, as a failed download leaves, and no list");
    ListLine read = line.is_too_long || pages.skips(line.text)
                        ? ListLine::unreadable()
                        : syntax.read(line.text, static_cast<std::uint32_t>(line.number));
    if (!read.fault.empty()) tally.skip(line.number, is_utf8(line.text) ? read.fault : not_utf8);
    if (read.is_unreadable) ++tally.unreadable;
    for (ListEntry& entry : read.entries) take_entry(std::move(entry));
  }
  syntax.finish(take_entry);
  if (!has_entries && tally.unreadable > 0)
    fail_in(lines.name(), "it is no list, since no line is an entry; " + tally.first_skipped);
  tally.holds_page = pages.has_seen_page;
  return syntax.disabled_lines();
}

}  // namespace webkind
