#include "lists/adblock_syntax.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "base/strings.h"

namespace webkind {
namespace {

/// A rule is "@@PATTERN$OPTION,OPTION", where only the pattern must be there.
struct AdblockRule {
  bool is_exception = false;
  std::string_view pattern;
  ListWords options;

  explicit AdblockRule(std::string_view text) : is_exception(take_prefix(text, "@@")) {
    const std::size_t sign = text.find('$', text.starts_with('/') ? text.rfind('/') : 0);
    pattern = text.substr(0, sign);
    if (sign != npos) options = split(text.substr(sign + 1), ",");
    std::ranges::sort(options);
  }

  [[nodiscard]] bool is_expression() const {
    return pattern.size() > 2 && pattern.starts_with('/') && pattern.ends_with('/');
  }

  [[nodiscard]] std::size_t hash() const {
    std::size_t sum = is_exception ? 1 : 0;
    for (const std::string_view option : options)
      sum = (sum * 31) + std::hash<std::string_view>()(option);
    return (sum * 31) + std::hash<std::string_view>()(pattern);
  }
};

bool is_cosmetic(std::string_view line) {
  line = line.substr(0, line.find_first_of(" \t"));
  return (contains(line, "#") || contains(line, "$$")) &&
         std::ranges::any_of(
             std::array{"##", "#@#", "#?#", "#$#", "#%#", "#@?#", "#@$#", "#@%#", "$$"},
             [&](const char* mark) { return contains(line, mark); });
}

bool is_bare_host(std::string_view rule) {
  return rule.find_first_of("/$^*=?&|") == npos && contains(rule, ".") &&
         !contains("._-", rule.substr(0, 1)) && !rule.ends_with('.');
}

/// "||" anchors a pattern at a label, "|" and "://" at the host's start, and "^" at its end.
std::optional<ListEntry> entry_for_pattern(std::string_view pattern) {
  const bool starts_at_label = take_prefix(pattern, "||") || is_bare_host(pattern);
  const bool starts_at_host =
      !starts_at_label &&
      (take_prefix(pattern, "|") || take_prefix(pattern, "://") || is_web_address(pattern));
  std::string text(pattern.substr(0, pattern.find_last_not_of("^|") + 1));
  if (text.ends_with("^*")) text.resize(text.size() - 2);
  const bool has_end = text.size() < pattern.size() || contains(text, "/");
  if (!starts_at_label && !starts_at_host) {
    // Any other pattern is mostly meant for a part of a path.
    if (!has_end || !contains(text, ".") || contains(text, "/")) return std::nullopt;
    if (!text.starts_with('.')) text.insert(0, "*");
  }
  if (!has_end && (text.ends_with('.') || !contains(text, "."))) text += '*';
  auto entry = entry_for(text);
  if (entry && starts_at_host && entry->scope != HostScope::subdomains)
    entry->scope = HostScope::host;
  return entry;
}

/// The value is a code, an address, a name, or "CODE;TYPE;VALUE".
ListEffect effect_of_rewrite(std::string_view host, std::string_view value) {
  value.remove_prefix(value.rfind(';') + 1);
  return effect_of_address(value).value_or(effect_of_alias(host, value));
}

/// Browsers ask for addresses, whose types are A and AAAA.
bool covers_addresses(std::string_view types) {
  const std::string lower = to_lower(types);
  const ListWords listed = split(lower, "|");
  return is_among("a", listed) || (lower.starts_with('~') && !is_among("~a", listed));
}

/// Returns false for an option under which the rule holds only for some requests or clients.
bool apply_option(std::string_view option, ListEntry& entry) {
  if (option == "important") {
    entry.priority =
        blocks(entry.effect) ? RulePriority::important : RulePriority::important_exception;
  } else if (take_prefix(option, "denyallow=")) {
    for (const std::string_view domain : split(option, "|")) {
      if (const auto spared = entry_for(domain)) entry.spared.push_back(spared->host);
    }
  } else if (take_prefix(option, "dnsrewrite=")) {
    // As an exception it only switches rewrites off, which this reader cannot tell from other
    // rules.
    if (!blocks(entry.effect)) return false;
    entry.effect = effect_of_rewrite(entry.host, option);
  } else if (take_prefix(option, "dnstype=")) {
    return covers_addresses(option);
  } else {
    return is_among(option, std::array{"all", "document", "doc"});
  }
  return true;
}

std::optional<ListEntry> entry_for_rule(const AdblockRule& rule) {
  if (rule.is_expression()) {
    const std::string_view expression = rule.pattern.substr(1, rule.pattern.size() - 2);
    // One with a slash is for a URL's path.
    if (contains(expression, "/") && !contains(expression, "[^/]")) return std::nullopt;
    return ListEntry{.expression = std::string(expression)};
  }
  const bool spares_some = std::ranges::any_of(
      rule.options, [](std::string_view option) { return option.starts_with("denyallow="); });
  if (spares_some && rule.pattern == "*") return ListEntry{};
  return entry_for_pattern(rule.pattern);
}

}  // namespace

std::optional<ListLine> AdblockSyntax::read(std::string_view line, std::uint32_t number) {
  if (starts_ignoring_case(line, "[adblock") || starts_ignoring_case(line, "[adguard")) {
    has_header_ = true;
    return ListLine();
  }
  if (is_cosmetic(line))
    return ListLine::skipped("the rule hides part of a page, and blocks no site");
  const std::string_view rule = line.substr(0, line.find_first_of(" \t"));
  const std::string_view rest = trim(line.substr(rule.size()));
  const bool is_one_word = rest.empty() || rest.starts_with('#') || rest.starts_with('!');
  if (!is_rule(rule) || (!is_one_word && !rule.starts_with("||") && !rule.starts_with("@@")))
    return std::nullopt;
  return read_rule(rule, number);
}

bool AdblockSyntax::is_rule(std::string_view line) const {
  if (has_header_ || line.starts_with('|') || line.starts_with("@@") || line.starts_with("://") ||
      line.starts_with("*$") || line.ends_with('^') || contains(line, "^$"))
    return true;
  // Elsewhere, a word between slashes is more likely a folder.
  const bool is_slashed = line.starts_with('/') && !line.starts_with("//");
  return is_slashed && AdblockRule(line).is_expression() &&
         (has_rules_ || line.find_first_of("\\^$[(|*+") != npos);
}

ListLine AdblockSyntax::read_rule(std::string_view text, std::uint32_t number) {
  AdblockRule rule(text);
  if (std::erase(rule.options, "badfilter") > 0) {
    bad_filters_.insert(rule.hash());
    return {};
  }
  auto entry = entry_for_rule(rule);
  if (!entry) return ListLine::skipped("the rule names no host");
  if (rule.is_exception) {
    entry->effect = ListEffect::exempt;
    entry->priority = RulePriority::exception;
  }
  for (const std::string_view option : rule.options) {
    if (!apply_option(option, *entry))
      return ListLine::skipped("the rule holds only for some requests or clients");
  }
  has_rules_ = true;
  rules_.emplace_back(rule.hash(), number);
  return ListLine::of(std::move(entry));
}

std::vector<std::uint32_t> AdblockSyntax::disabled_lines() const {
  std::vector<std::uint32_t> lines;
  for (const auto& [hash, line] : rules_) {
    if (bad_filters_.contains(hash)) lines.push_back(line);
  }
  return lines;
}

}  // namespace webkind
