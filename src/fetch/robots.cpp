#include "fetch/robots.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <tuple>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

struct Directive {
  std::string key;
  std::string_view value;
  std::size_t line = 0;
};

std::vector<Directive> directives_of(std::string_view text) {
  text = text.substr(0, limits::robots_bytes);
  // Some servers send only the start of a byte order mark.
  text.remove_prefix(
      static_cast<std::size_t>(std::ranges::mismatch(text, utf8_bom).in1 - text.begin()));
  std::vector<Directive> directives;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(whole.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    const std::string_view line = whole.substr(0, whole.find('#'));
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
      directives.push_back(
          {to_lower(trim(line.substr(0, colon))), trim(line.substr(colon + 1)), number});
  }
  return directives;
}

/// Percent-encodes each of the `special` characters.
std::string with_escaped(std::string_view special, std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += contains(special, {&c, 1}) ? fmt::format("%{:02X}", c) : std::string(1, c);
  return escaped;
}

/// Section 2.2.3: only a final "$" is an anchor, and any other stands for itself.
std::string normal_pattern(std::string_view pattern) {
  const bool is_anchored = pattern.ends_with('$');
  if (is_anchored) pattern.remove_suffix(1);
  return with_escaped("$", with_normal_escapes(pattern)) + (is_anchored ? "$" : "");
}

/// Section 2.2.3. Each part between stars takes its first match, so nothing is tried twice.
bool matches(std::string_view pattern, std::string_view target) {
  const bool is_anchored = pattern.ends_with('$');
  if (is_anchored) pattern.remove_suffix(1);
  for (bool is_first = true;; is_first = false) {
    const std::string_view part = pattern.substr(0, pattern.find('*'));
    const bool is_last = part.size() == pattern.size();
    if (is_last && is_anchored) return is_first ? target == part : target.ends_with(part);
    const std::size_t index = (is_first ? target.substr(0, part.size()) : target).find(part);
    if (index == std::string_view::npos || is_last) return index != std::string_view::npos;
    target.remove_prefix(index + part.size());
    pattern.remove_prefix(part.size() + 1);
  }
}

/// The directives of all groups for this token, and whether there is such a group.
std::pair<std::vector<Directive>, bool> directives_for(const std::vector<Directive>& directives,
                                                       std::string_view token) {
  std::vector<Directive> own;
  bool has_group = false;
  bool applies = false;
  bool follows_rule = false;
  for (const Directive& directive : directives) {
    if (directive.key == "user-agent") {
      applies = (applies && !follows_rule) ||
                equal_ignoring_case(product_token_of(directive.value), token);
      has_group = has_group || applies;
      follows_rule = false;
      continue;
    }
    follows_rule = follows_rule || directive.key == "allow" || directive.key == "disallow";
    if (applies) own.push_back(directive);
  }
  return {std::move(own), has_group};
}

}  // namespace

// Section 2.2.1: a version or a comment after the token does not count. The grammar there has no
// digits, but real crawlers' names do, and without them "bot2" would get the rules of "bot".
std::string_view product_token_of(std::string_view agent) {
  if (agent.starts_with('*')) return agent.substr(0, agent.find_first_of(" \t"));
  const auto is_in_token = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_';
  };
  return {agent.begin(), std::ranges::find_if_not(agent, is_in_token)};
}

Robots::Robots(std::string_view text, std::string_view product_token) {
  const std::vector<Directive> directives = directives_of(text);
  auto [own, has_group] = directives_for(directives, product_token);
  for (const auto& [key, value, line] : has_group ? own : directives_for(directives, "*").first) {
    if (key == "crawl-delay") std::from_chars(value.begin(), value.end(), crawl_delay_);
    if ((key == "allow" || key == "disallow") && !value.empty())
      rules_.push_back({key == "allow", normal_pattern(value), line});
  }
  if (!(crawl_delay_ > 0)) crawl_delay_ = 0;
  // Section 2.2.2: the longest wins, and of two as long, that which allows.
  std::ranges::stable_sort(rules_, std::greater(), [](const Rule& rule) {
    return std::tuple(rule.pattern.size(), rule.allows);
  });
  for (const Directive& directive : directives) {
    if (directive.key == "sitemap") sitemaps_.emplace_back(directive.value);
  }
}

const Robots::Rule* Robots::forbidding(std::string_view target) const {
  if (target == "/robots.txt") return nullptr;
  // Section 2.2.3: a pattern names a literal star or dollar by its escape.
  const std::string literal = with_escaped("*$", target);
  // Section 2.2.2: it may do the same for an address within the query.
  const std::size_t query = std::min(literal.find('?'), literal.size());
  const std::string encoded = literal.substr(0, query) + with_escaped(":/", literal.substr(query));
  const auto rule = std::ranges::find_if(rules_, [&](const Rule& each) {
    return matches(each.pattern, literal) ||
           (encoded.size() != literal.size() && matches(each.pattern, encoded));
  });
  return rule == rules_.end() || rule->allows ? nullptr : &*rule;
}

}  // namespace webkind
