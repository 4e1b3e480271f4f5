#include "lists/dns_syntax.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/strings.h"

namespace webkind {
namespace {

std::optional<ListEntry> dns_entry(std::string_view name, ListEffect effect) {
  auto entry = name == "." ? ListEntry() : entry_for(name);
  if (entry) entry->effect = effect;
  return entry;
}

std::optional<ListEffect> effect_of_target(std::string_view target, bool is_server) {
  if (target.empty()) return ListEffect::block_by_default;
  if (is_server) return ListEffect::exempt;
  return target == "#" ? ListEffect::block : effect_of_address(target);
}

/// As in "a.example,b.example,0.0.0.0", which may end in a time to live.
ListLine host_record(std::string_view value) {
  const ListWords parts = split(value, ",");
  const auto address = std::ranges::find_if(
      parts, [](std::string_view part) { return effect_of_address(part).has_value(); });
  if (address == parts.end()) return ListLine::unreadable();
  ListLine read;
  for (const std::string_view name : std::span(parts.begin(), address))
    read.add(dns_entry(name, effect_of_address(*address).value_or(ListEffect::block)));
  for (ListEntry& entry : read.entries) entry.scope = HostScope::host;
  return read;
}

/// The type and the first value of a resource record.
struct RecordData {
  std::string type;
  std::string_view value;
};

bool is_class_or_ttl(std::string_view word) {
  return equal_ignoring_case(word, "in") ||
         (is_digit(word.front()) && word.find_first_of(".:") == npos);
}

/// `words` are those behind the owner's name.
std::optional<RecordData> record_data(std::span<const std::string_view> words) {
  while (!words.empty() && is_class_or_ttl(words.front())) words = words.subspan(1);
  if (words.size() < 2) return std::nullopt;
  RecordData data{to_lower(words[0]), words[1]};
  const bool is_address = data.type == "a" || data.type == "aaaa";
  if (is_address ? !effect_of_address(data.value)
                 : !is_among(data.type, std::array{"cname", "soa", "ns", "txt", "mx", "ptr"}))
    return std::nullopt;
  return data;
}

/// Gives nothing for a record that does not say where a host is.
std::optional<ListEffect> effect_of_record(std::string_view host, std::string_view type,
                                           std::string_view value) {
  if (type == "a" || type == "aaaa") return effect_of_address(value);
  if (type != "cname") return std::nullopt;
  const std::string target = to_lower(value);
  if (target.starts_with("rpz-passthru") || target.starts_with("rpz-tcp-only"))
    return ListEffect::exempt;
  return effect_of_alias(host, target);
}

/// "24.0.2.0.192" is 192.0.2.0/24, and "32.zz.db8.2001" is 2001:db8::/32.
std::optional<AddressRange> range_of_trigger(std::string_view name) {
  const ListWords parts = split(name, ".");
  if (parts.size() < 2) return std::nullopt;
  const bool is_ipv4 = parts.size() == 5 && !is_among("zz", parts);
  std::string text;
  for (std::size_t i = parts.size() - 1; i > 0; --i) {
    const bool is_outermost = i == 1 || i == parts.size() - 1;
    if (parts[i] != "zz") {
      text += parts[i];
    } else if (is_outermost) {
      text += ':';
    }
    if (i > 1) text += is_ipv4 ? '.' : ':';
  }
  return AddressRange::parse(text.append("/").append(parts[0]));
}

}  // namespace

std::optional<ListLine> dnsmasq_line(std::string_view line) {
  const std::size_t sign = line.find('=');
  if (sign == npos) return std::nullopt;
  const std::string option = to_lower(trim(line.substr(0, sign)));
  const std::string_view value = trim(line.substr(sign + 1));
  const bool is_server = option == "server" || option == "local";
  if (option == "host-record") return host_record(value);
  if (!is_server && option != "address") return std::nullopt;
  if (!value.starts_with('/')) return ListLine();
  const std::size_t last_slash = value.rfind('/');
  const auto effect = effect_of_target(value.substr(last_slash + 1), is_server);
  if (!effect) return ListLine::unreadable();
  ListLine read;
  for (std::string_view domain : split(value.substr(0, last_slash), "/")) {
    domain.remove_prefix(std::min(domain.find_first_not_of('.'), domain.size()));
    read.add(dns_entry(domain == "#" ? "." : domain, *effect));
  }
  return read;
}

std::optional<ListLine> UnboundSyntax::read(std::string_view line, std::uint32_t number) {
  if (take_prefix(line, "server:")) {
    is_unbound_ = true;
    line = trim(line);
    if (line.empty()) return ListLine();
  }
  const bool is_zone = take_prefix(line, "local-zone:");
  if (!is_zone && !take_prefix(line, "local-data:")) {
    const bool is_setting = is_unbound_ && line.substr(0, line.find(' ')).ends_with(':');
    return is_setting ? std::optional(ListLine()) : std::nullopt;
  }
  is_unbound_ = true;
  const ListWords words = list_words(line.substr(0, line.find('#')), " \t\"'");
  if (words.empty()) return ListLine::unreadable();
  return is_zone ? read_zone(words, number) : read_data(words, number);
}

ListLine UnboundSyntax::read_zone(const ListWords& words, std::uint32_t number) {
  constexpr std::array blocking{
      "deny",          "refuse",      "static",          "redirect",
      "inform_deny",   "block_a",     "inform_redirect", "always_nxdomain",
      "always_refuse", "always_deny", "always_nodata",   "always_null"};
  constexpr std::array resolving{"transparent", "typetransparent", "inform", "always_transparent"};
  const std::string_view type = words.size() > 1 ? words[1] : "static";
  if (type == "nodefault" || type == "noview") return {};
  if (!is_among(type, blocking) && !is_among(type, resolving))
    return ListLine::skipped("Unbound has no such type of zone");
  auto entry = dns_entry(words[0], ListEffect::block);
  if (!entry) return ListLine::unreadable();
  if (words[0].starts_with('*')) return ListLine::skipped("Unbound has no wildcards");
  zones_.try_emplace(std::move(entry->host),
                     Zone{is_among(type, blocking) ? ListEffect::block : ListEffect::exempt,
                          !type.starts_with("always_"), type.ends_with("redirect"), number});
  return {};
}

ListLine UnboundSyntax::read_data(const ListWords& words, std::uint32_t number) {
  const auto data = record_data(std::span(words).subspan(1));
  const auto effect = data ? effect_of_record(words[0], data->type, data->value) : std::nullopt;
  if (!effect) return {};
  auto entry = dns_entry(words[0], *effect);
  if (!entry) return ListLine::unreadable();
  if (words[0].starts_with('*')) return ListLine::skipped("Unbound has no wildcards");
  entry->scope = HostScope::host;
  entry->line = number;
  // Most lists follow each zone with its data, which then need not be kept.
  const auto zone = zones_.find(entry->host);
  if (zone == zones_.end() || zone->second.effect != *effect) data_.push_back(std::move(*entry));
  return {};
}

UnboundSyntax::Zone* UnboundSyntax::zone_around(std::string host) {
  for (;; host.erase(0, contains(host, ".") ? host.find('.') + 1 : npos)) {
    if (const auto zone = zones_.find(host); zone != zones_.end()) return &zone->second;
    if (host.empty()) return nullptr;
  }
}

void UnboundSyntax::finish(const std::function<void(ListEntry)>& take) {
  for (ListEntry& entry : data_) {
    Zone* zone = zone_around(entry.host);
    if (zone != nullptr && zone->is_redirect) {
      if (zones_.contains(entry.host)) zone->effect = entry.effect;
    } else if (zone == nullptr || zone->uses_data) {
      take(std::move(entry));
    }
  }
  for (const auto& [host, zone] : zones_)
    take({.host = host, .effect = zone.effect, .line = zone.line});
}

std::string PolicyZoneSyntax::absolute(std::string_view name) const {
  if (name == "@") return origin_;
  if (name.ends_with('.')) return to_lower(name.substr(0, name.size() - 1));
  return to_lower(name) + (origin_.empty() ? "" : ".") + origin_;
}

std::optional<ListLine> PolicyZoneSyntax::read(std::string_view line, bool is_indented) {
  line = line.substr(0, line.find(';'));
  if (is_within_parentheses_) {
    is_within_parentheses_ = !contains(line, ")");
    // A parenthesis that is never closed must not swallow the rules behind it.
    if (is_indented || !is_within_parentheses_ || line.empty() || is_digit(line[0]))
      return ListLine();
    is_within_parentheses_ = false;
  }
  const ListWords words = list_words(line);
  if (words.size() < 2) return std::nullopt;
  if (equal_ignoring_case(words[0], "$ttl")) return ListLine();
  if (equal_ignoring_case(words[0], "$origin")) {
    origin_ = absolute(words[1]);
    if (zone_.empty()) zone_ = origin_;
    return ListLine();
  }
  auto data = is_indented ? record_data(words) : std::nullopt;
  if (!data) {
    data = record_data(std::span(words).subspan(1));
    if (!data) return std::nullopt;
    owner_ = absolute(words[0]);
  }
  if (data->type == "soa") zone_ = owner_;
  is_within_parentheses_ = contains(line, "(") && !contains(line, ")");
  return policy(data->type, data->value);
}

ListLine PolicyZoneSyntax::policy(std::string_view type, std::string_view value) const {
  if (owner_ == zone_) return {};
  std::string_view name = owner_;
  if (!zone_.empty()) {
    if (!name.ends_with('.' + zone_)) return ListLine::skipped("the name lies outside of the zone");
    name.remove_suffix(zone_.size() + 1);
  }
  const auto effect = effect_of_record(name, type, value);
  if (!effect) return {};
  const std::string_view trigger = name.substr(name.rfind('.') + 1);
  if (trigger == "rpz-ip") {
    const auto range = range_of_trigger(name.substr(0, name.rfind('.')));
    return range ? ListLine::of(ListEntry{.range = range, .effect = *effect})
                 : ListLine::unreadable();
  }
  if (trigger.starts_with("rpz-"))
    return ListLine::skipped("the rule is about clients or name servers");
  auto entry = dns_entry(name == "*" ? "." : name, *effect);
  if (entry) entry->scope = name.starts_with('*') ? HostScope::subdomains : HostScope::host;
  return ListLine::of(std::move(entry));
}

}  // namespace webkind
