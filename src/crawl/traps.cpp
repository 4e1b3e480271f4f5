#include "crawl/traps.h"

#include <xxhash.h>

#include <algorithm>
#include <string>

#include "base/strings.h"
#include "crawl/link_syntax.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

constexpr std::size_t longest_target = 1500;
constexpr std::size_t deepest_path = 16;
constexpr long most_equal_segments = 3;
constexpr std::uint32_t most_copies = 3;
/// Pages that differ only in numbers may be a table of data, so these are generous.
constexpr std::size_t most_stale_before_date = 100;
constexpr std::size_t most_stale_before_query = 400;
constexpr std::size_t most_stale = 1000;
constexpr std::uint32_t most_links_of_pattern = 2000;

/// Calls `take` for each run of ASCII letters and digits, and for each run of other scripts.
template <class Take>
void for_each_word(std::string_view text, Take take) {
  const auto is_alphanumeric = [](char c) { return is_letter(c) || is_digit(c); };
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && is_alphanumeric(text[end])) ++end;
    if (end == start) {
      while (end < text.size() && !is_ascii(text[end])) ++end;
    }
    if (end > start) take(text.substr(start, end - start));
    start = std::max(end, start + 1);
  }
}

bool has_digit(std::string_view word) { return std::ranges::any_of(word, is_digit); }

/// Says whether a path's segment may hold a key that a server has drawn at random.
bool is_key_segment(std::string_view segment) {
  bool has_key = false;
  for_each_word(segment, [&](std::string_view word) {
    has_key = has_key || (word.size() >= 8 && (word.size() >= 20 || has_digit(word)));
  });
  return has_key;
}

/// Says whether a query parameter may hold a random key. What a long value means, if anything,
/// shows in the page's text too.
bool is_key_parameter(std::string_view parameter) {
  const std::string_view value = parameter.substr(parameter.find('=') + 1);
  return names_session(parameter) || value.size() >= 8 ||
         (value.size() >= 5 && has_digit(value) && std::ranges::any_of(value, is_letter));
}

/// An address's segments and parameters, split into those that may be keys and the rest.
struct AddressParts {
  std::string keys;
  std::string rest;

  explicit AddressParts(const Url& address) {
    for (const std::string_view segment : split(address.path(), "/"))
      (is_key_segment(segment) ? keys : rest).append(segment).push_back('/');
    for (const std::string_view parameter : parameters_of(address))
      (is_key_parameter(parameter) ? keys : rest).append(parameter).push_back('&');
  }
};

bool is_date_word(std::string_view word) {
  const bool is_number = std::ranges::all_of(word, is_digit);
  if (is_number && word.size() == 4) return word.starts_with("19") || word.starts_with('2');
  if (is_number) return word.size() % 2 == 0 && word.size() > 4 && word.starts_with("20");
  return is_among(to_lower(word), std::initializer_list<std::string_view>{
                                      "calendar", "cal", "date", "day", "week", "month", "year"});
}

std::uint64_t hash_with(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace

PageSignature PageSignature::of(const Url& page, std::span<const Component> components,
                                std::span<const Link> links) {
  const std::uint64_t site = hash_with(page.site(), 0);
  const std::string query = percent_decode(page.target().substr(page.path().size()));
  std::vector<std::string_view> query_words;
  for_each_word(query, [&](std::string_view word) { query_words.push_back(word); });

  const std::string keys = AddressParts(page).keys;

  PageSignature signature;
  std::string whole;
  std::string line;
  const auto add_line = [&](std::string_view text) {
    line.clear();
    for_each_word(text, [&](std::string_view word) {
      if (word.size() < 4 || !contains(keys, word)) whole.append(word).push_back(' ');
      const auto is_echo = [&](std::string_view each) { return equal_ignoring_case(word, each); };
      if (!has_digit(word) && std::ranges::none_of(query_words, is_echo)) line.append(word);
    });
    if (!line.empty()) signature.lines.push_back(hash_with(line, site));
  };
  for (const Component& component : components) {
    add_line(component.text);
    whole += component.source;
  }
  for (const Link& link : links) add_line(link.anchor);
  signature.text = hash_with(whole, site);
  whole.clear();
  for (const Link& link : links) whole += AddressParts(link.address).rest;
  signature.whole = hash_with(whole, signature.text);
  return signature;
}

bool is_endless_path(const Url& address) {
  if (address.target().size() > longest_target) return true;
  const std::vector<std::string_view> segments = split(address.path(), "/");
  return segments.size() > deepest_path || std::ranges::any_of(segments, [&](auto segment) {
           return std::ranges::count(segments, segment) > most_equal_segments;
         });
}

Freshness TrapDetector::judge(const PageSignature& page) {
  bool is_fresh = false;
  for (const std::uint64_t line : page.lines) is_fresh = lines_[line]++ == 0 || is_fresh;
  if (++pages_[page.whole] > most_copies || ++pages_[page.text] > most_stale)
    return Freshness::copy;
  return is_fresh ? Freshness::fresh : Freshness::stale;
}

// The length of a chain ends a trap that leads straight on. One that branches needs a budget too.
bool TrapDetector::allows(const Url& link, std::size_t stale_pages) {
  if (stale_pages == 0) return true;
  const std::vector<std::string_view> parameters = parameters_of(link);
  bool has_date = false;
  for_each_word(link.target(),
                [&](std::string_view word) { has_date = has_date || is_date_word(word); });
  const std::size_t undated_limit = parameters.empty() ? most_stale : most_stale_before_query;
  if (stale_pages > (has_date ? most_stale_before_date : undated_limit)) return false;
  const AddressParts parts(link);
  std::string pattern;
  if (parameters.size() > 1) {
    pattern = link.path();
  } else if (has_date || !parts.keys.empty()) {
    for_each_word(parts.rest, [&](std::string_view word) {
      pattern.append(has_digit(word) ? "0" : word).push_back(' ');
    });
  } else {
    return true;
  }
  return ++patterns_[hash_with(std::string(link.host()) + pattern, 0)] <= most_links_of_pattern;
}

}  // namespace webkind
