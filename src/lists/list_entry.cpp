#include "lists/list_entry.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

bool can_be_in_listed_host(char c) {
  return is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '_' || c == '*' ||
         !is_ascii(c);
}

std::string site_of_name(std::string_view name) {
  const auto parsed = parse_url(name);
  const auto* url = std::get_if<Url>(&parsed);
  return url == nullptr ? "" : url->site();
}

}  // namespace

ListLine ListLine::of(std::optional<ListEntry> entry) {
  ListLine line;
  line.add(std::move(entry));
  return line;
}

void ListLine::add(std::optional<ListEntry> entry) {
  if (entry) {
    entries.push_back(std::move(*entry));
  } else {
    fault = unreadable().fault;
    is_unreadable = true;
  }
}

ListWords list_words(std::string_view text, std::string_view separators) {
  ListWords words;
  for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != npos;) {
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += words.back().size();
  }
  return words;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!starts_ignoring_case(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool is_normal_host(std::string_view text) {
  constexpr std::size_t longest_name = 253;
  const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || c == '.' || c == '-'; };
  const std::size_t last_label = text.rfind('.') + 1;
  return last_label > 0 && last_label < text.size() && is_lower(text[last_label]) &&
         text.front() != '.' && text.size() <= longest_name &&
         std::ranges::all_of(text, is_plain) && !contains(text, "xn--");
}

std::optional<ListEntry> entry_for(std::string_view text) {
  if (is_normal_host(text)) return ListEntry{.host = std::string(text)};
  if (const auto range = AddressRange::parse(text)) return ListEntry{.range = range};
  const std::size_t slashes = text.find('/');
  const bool has_scheme = slashes != npos && slashes > 0 && text.substr(slashes - 1, 3) == "://";
  const std::string_view from_host = text.substr(has_scheme ? slashes + 2 : 0);
  const std::string_view lead = from_host.substr(0, from_host.find_first_not_of("*."));

  const auto parsed = parse_url(has_scheme ? "//" + std::string(from_host) : std::string(text));
  const auto* url = std::get_if<Url>(&parsed);
  if (url == nullptr) return std::nullopt;
  // The parser also reads a year or a section's number as an address.
  if (url->host_is_ip_address() ? !contains(text, url->unicode_host()) && !contains(text, "[")
                                : !std::ranges::all_of(url->unicode_host(), can_be_in_listed_host))
    return std::nullopt;
  if (url->host_is_ip_address() && !AddressRange::parse(url->unicode_host())) return std::nullopt;
  if (url->decoded_target().find('*') < url->decoded_target().size() - 1) return std::nullopt;

  ListEntry entry{.host = std::string(url->unicode_host()),
                  .path = std::string(url->decoded_target()),
                  .port = url->port()};
  if (lead.ends_with('*')) {
    entry.host.insert(0, "*");
  } else if (!lead.empty()) {
    entry.scope = HostScope::subdomains;
  }
  return entry;
}

std::optional<ListEffect> effect_of_address(std::string_view address) {
  static const AddressRanges sinks = [] {
    AddressRanges ranges;
    for (const char* range :
         {"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16",
          "172.16.0.0/12", "192.168.0.0/16", "224.0.0.0/3", "::/127", "fc00::/6"})
      ranges.add(AddressRange::parse(range).value_or(AddressRange()), 0);
    return ranges;
  }();
  if (address == "0.0.0.0" || address == "0") return ListEffect::block;
  address = address.substr(0, address.find('%'));
  if (contains(address, "/") || !AddressRange::parse(address)) return std::nullopt;
  return sinks.find(address) ? ListEffect::block : ListEffect::redirect;
}

ListEffect effect_of_alias(std::string_view host, std::string_view target) {
  constexpr std::array search_engines{"bing.com",   "brave.com",     "duckduckgo.com", "ecosia.org",
                                      "google.com", "pixabay.com",   "qwant.com",      "yandex.com",
                                      "yandex.ru",  "startpage.com", "youtube.com"};
  const std::string site = site_of_name(target);
  return is_among(site, search_engines) || (!site.empty() && site == site_of_name(host))
             ? ListEffect::redirect
             : ListEffect::block;
}

}  // namespace webkind
