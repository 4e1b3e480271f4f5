#include "lists/plain_syntax.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/strings.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

bool is_plainly_an_expression(std::string_view word) {
  // What follows a slash is a URL's path, where any of these marks may stand.
  const std::string_view host = word.substr(0, word.find('/'));
  const auto has = [&](const char* mark) { return contains(host, mark); };
  if (host.starts_with('^') || host.starts_with(".*") || host.starts_with(".+") ||
      host.ends_with('$') || std::ranges::any_of(std::array{"\\.", "(^", "|^)", "$)", "$|"}, has))
    return true;
  const bool has_repetition = std::ranges::any_of(
      std::array{"]+", "]*", "]{", "]?", ")+", ")?", "\\d", "\\w", "-9]", "-z]"}, has);
  const bool has_choice = has("(") && has("|") && (has(").") || has(".("));
  return has_choice || (has_repetition && is_letter(host.front()));
}

/// Tells "*casino*" from the headings "*Games*" and "**games**".
bool is_wildcard_word(std::string_view word) {
  return contains(word, "*") && !contains(word, "**") && std::ranges::none_of(word, is_upper) &&
         std::ranges::count_if(word, is_lower) >= 3;
}

/// A word without a dot is a heading. A top-level domain is written ".games" or "*.games".
std::optional<ListEntry> site_entry(std::string_view word) {
  std::string text(bare_url(word));
  // Feeds of threats write a dot so, to keep their entries from being links.
  for (std::size_t dot = 0; (dot = text.find("[.]", dot)) != npos;) text.replace(dot, 3, ".");
  auto entry = entry_for(text);
  if (!entry || entry->range) return entry;
  if (entry->scope != HostScope::subdomains && entry->host.find_first_of(".:") == npos &&
      !is_web_address(text) && !is_wildcard_word(text))
    return std::nullopt;
  entry->scope = HostScope::host_and_subdomains;
  entry->names_site = true;
  entry->port.reset();
  return entry;
}

/// Gives the line without a bullet before its entry, or a note or further cells behind it.
std::string_view entry_among_notes(std::string_view line) {
  for (const char* bullet : {"- ", "* ", "• "}) take_prefix(line, bullet);
  std::size_t end = std::min(line.find('\t'), line.size());
  for (const char* mark : {" - ", " – ", " (", " //"}) end = std::min(end, line.find(mark));
  if (const std::size_t cell = line.find_first_of(",;"); cell < line.find('/'))
    end = std::min(end, cell);
  return trim(line.substr(0, end));
}

/// A server's message, such as "Found. Redirecting to https://a.example/", opens with plain words.
/// A heading with a colon may stand before hosts.
bool is_sentence(const ListWords& words) {
  const auto is_plain = [](std::string_view word) {
    return std::ranges::all_of(word.substr(0, word.find_last_not_of(".!") + 1), is_letter);
  };
  return words.size() >= 2 && is_plain(words[0]) && is_plain(words[1]);
}

}  // namespace

std::optional<ListLine> pihole_line(std::string_view line) {
  if (contains(line, " ") || contains(line, "\t") || !is_plainly_an_expression(line))
    return std::nullopt;
  if (contains(line, ";querytype=") || contains(line, ";invert"))
    return ListLine::skipped("the expression holds only for some DNS queries");
  return ListLine::of(ListEntry{.expression = std::string(line.substr(0, line.find(";reply=")))});
}

std::optional<ListLine> hosts_line(std::string_view line) {
  ListWords names = list_words(line.substr(0, line.find('#')), " \t,;\"");
  const auto effect = names.size() < 2 ? std::nullopt : effect_of_address(names[0]);
  if (!effect) return std::nullopt;
  const bool is_usual_sink =
      is_among(names[0], std::array{"0.0.0.0", "127.0.0.1", "0", "::", "::1"});
  if (!is_usual_sink && AddressRange::parse(names[1])) return std::nullopt;
  // Without a name behind it, an address is an entry with a note.
  const auto is_name = [](std::string_view name) {
    return contains(name, ".") || contains(name, "local") || name.ends_with("host") ||
           name.starts_with("ip6-");
  };
  names.erase(names.begin());
  if (!is_usual_sink && std::ranges::none_of(names, is_name)) return std::nullopt;

  ListLine read;
  for (const std::string_view name : names) {
    if (!contains(name, ".") || starts_ignoring_case(name, "localhost.") ||
        AddressRange::parse(name))
      continue;
    auto entry = entry_for(name);
    if (entry) {
      entry->effect = *effect;
      entry->scope = blocks(*effect) ? HostScope::host_and_subdomains : HostScope::host;
    }
    read.add(std::move(entry));
  }
  return read;
}

ListLine plain_line(std::string_view line) {
  if (is_normal_host(line))
    return ListLine::of(ListEntry{.host = std::string(line), .names_site = true});
  // A URL's path may hold a comma or a semicolon.
  const ListWords words = list_words(line, contains(line, "/") ? " \t" : " \t,;\"");
  if (line.starts_with('[') && line.ends_with(']') && !site_entry(line))
    return ListLine::skipped("it is a heading");
  if (is_sentence(words)) return ListLine::unreadable();
  ListLine read;
  for (const std::string_view word : words) read.add(site_entry(word));
  if (!read.is_unreadable) return read;
  // One mistyped host among several spoils no other, but a sentence that names a host is no entry.
  if (std::ranges::all_of(words, [](auto word) { return word.find('.') < word.size() - 1; }))
    return read;
  return ListLine::of(site_entry(entry_among_notes(line)));
}

}  // namespace webkind
