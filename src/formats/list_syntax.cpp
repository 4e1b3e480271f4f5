#include "formats/list_syntax.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace webkind {
namespace {

using Words = std::vector<std::string_view>;

ListLine skipped(std::string cause) { return {.fault = std::move(cause)}; }

bool take(std::string_view& text, std::string_view prefix) {
  if (!starts_ignoring_case(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

Words words_of(std::string_view text) {
  // A URL's path may hold a comma or a semicolon.
  const char* separators = contains(text, "/") ? " \t" : " \t,;\"";
  Words words;
  for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != npos;) {
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    start += words.back().size();
  }
  return words;
}

ListLine naming(const Words& entries) {
  ListLine line;
  for (const std::string_view entry : entries) {
    if (const auto range = AddressRange::parse(entry)) {
      line.ranges.push_back(*range);
      continue;
    }
    auto parsed = parse_url(entry);
    auto* url = std::get_if<Url>(&parsed);
    if (url == nullptr) return skipped("it is no host or URL");
    if (url->host_is_ip_address && !AddressRange::parse(url->host))
      return skipped("it is no IP address");
    if (contains(url->host, "*") || url->path.find('*') < url->path.size() - 1)
      return skipped("a wildcard stands only at the start or the end");
    line.sites.push_back(std::move(*url));
  }
  return line;
}

bool is_cosmetic(std::string_view line) {
  return std::ranges::any_of(
      std::array{"##", "#@#", "#?#", "#$#", "#%#", "#@?#", "#@$#", "#@%#", "$$"},
      [&](const char* mark) { return contains(line.substr(0, line.find(' ')), mark); });
}

ListLine adblock_rule(std::string_view rule) {
  const bool is_exception = take(rule, "@@");
  const std::size_t sign = std::min(rule.find('$'), rule.size());
  for (const std::string_view option : split(rule.substr(std::min(sign + 1, rule.size())), ",")) {
    if (!is_among(option, std::array{"important", "all", "document", "doc"}))
      return skipped("the rule holds only for some requests of a browser");
  }
  rule = rule.substr(0, sign);
  if (!take(rule, "||") && !take(rule, "|")) return skipped("the rule names no host");
  rule = rule.substr(0, rule.find_last_not_of("^|") + 1);
  if (rule.ends_with('.') || !contains(rule, ".")) return skipped("the rule names no whole host");
  ListLine line = naming({rule});
  line.is_exception = is_exception;
  return line;
}

/// As in "/a.example/b.example/0.0.0.0". A server with an address forwards, and blocks nothing.
ListLine dnsmasq_rule(std::string_view rule, bool is_server) {
  const std::string_view target = rule.substr(rule.rfind('/') + 1);
  if (is_server && !target.empty() && target != "#") return skipped("it forwards to a server");
  ListLine line = naming(split(rule.substr(0, rule.size() - target.size()), "/"));
  line.is_exception = is_server && target == "#";
  return line;
}

ListLine hosts_line(Words names) {
  std::erase_if(names, [](std::string_view name) {
    return !contains(name, ".") || starts_ignoring_case(name, "localhost.") ||
           AddressRange::parse(name);
  });
  return naming(names);
}

bool is_pattern(std::string_view line) {
  if (is_web_address(line) || AddressRange::parse(line.substr(0, line.find(']') + 1))) return false;
  const std::string_view host = line.substr(0, line.find('/'));
  return host.find_first_of("\\^$()[|+{") != npos || contains(host, ".*");
}

ListLine pattern_line(std::string_view pattern) {
  if (contains(pattern, ";querytype=") || contains(pattern, ";invert"))
    return skipped("the expression holds only for some DNS queries");
  return {.pattern = std::string(pattern.substr(0, pattern.find(";reply=")))};
}

bool has_word(const Words& words, std::string_view wanted) {
  return std::ranges::any_of(words, [&](auto word) { return equal_ignoring_case(word, wanted); });
}

ListLine plain_line(std::string_view line) {
  const Words words = words_of(line);
  if (words.empty()) return {};
  if (words.size() == 1) return naming(words);
  const auto is_address = [](std::string_view word) {
    return AddressRange::parse(word.substr(0, word.find('%'))).has_value();
  };
  const bool is_sink = is_among(words[0], std::array{"0.0.0.0", "127.0.0.1", "0", "::", "::1"});
  if (is_sink || (is_address(words[0]) && !is_address(words[1]) && !contains(words[0], "/")))
    return hosts_line({words.begin() + 1, words.end()});
  if (std::ranges::all_of(words,
                          [](auto word) { return word.find_first_of(".:") < word.size() - 1; }))
    return naming(words);
  return naming({line});
}

/// Adblock's other rules match any part of a URL, so only a bare host among them is an entry.
bool is_bare_host(std::string_view rule) {
  return rule.find_first_of("/$^*=?&") == npos && contains(rule, ".") &&
         !contains("._-", rule.substr(0, 1)) && !rule.ends_with('.');
}

bool is_adblock_header(std::string_view line) {
  return starts_ignoring_case(line, "[adblock") || starts_ignoring_case(line, "[adguard");
}

/// These lines of Unbound's and of a zone file block nothing.
bool is_setting(std::string_view line) {
  return line == "server:" || take(line, "local-data:") || take(line, "$ttl") ||
         take(line, "$origin");
}

}  // namespace

ListLine ListSyntax::read(std::string_view line) {
  line = trim(line);
  if (is_adblock_header(line)) is_adblock_ = true;
  if (is_within_zone_header_) {
    is_within_zone_header_ = !contains(line, ")");
    return {};
  }
  if (line.empty() || contains("#!;", line.substr(0, 1)) || (is_adblock_ && line.starts_with('[')))
    return {};
  if (is_cosmetic(line)) return skipped("the rule hides part of a page, and blocks no site");
  line = trim(line.substr(0, std::min({line.find(" #"), line.find("\t#"), line.find(" ;")})));

  if (line.starts_with('|') || line.starts_with("@@")) return adblock_rule(line);
  if (take(line, "address=/") || take(line, "local=/")) return dnsmasq_rule(line, false);
  if (take(line, "server=/")) return dnsmasq_rule(line, true);
  if (is_setting(line)) return {};
  const Words words = line.find_first_of(" \t") == npos ? Words() : words_of(line);
  if (words.size() > 1 && words[0] == "local-zone:") return naming({words[1]});
  if (has_word(words, "SOA") || has_word(words, "NS")) {
    is_within_zone_header_ = contains(line, "(") && !contains(line, ")");
    return {};
  }
  if (has_word(words, "CNAME")) {
    ListLine record = naming({words[0]});
    record.is_exception = has_word(words, "rpz-passthru.");
    return record;
  }
  if (line.starts_with("/^") && line.ends_with('/'))
    return pattern_line(line.substr(1, line.size() - 2));
  if (is_adblock_ && !is_bare_host(line)) return skipped("the rule names no host");
  return words.empty() && is_pattern(line) ? pattern_line(line) : plain_line(line);
}

}  // namespace webkind
