#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/addresses/address_ranges.h"

namespace webkind {

/// The hosts that an entry's name covers.
enum class HostScope : std::uint8_t { host_and_subdomains, subdomains, host };

/// What an entry does in a deny list. Of two entries that are equally specific, the later one here
/// wins.
enum class ListEffect : std::uint8_t {
  /// dnsmasq's rule without an address, which gives way to any other rule for the same name.
  block_by_default,
  /// Leads to another server, as a rewrite for SafeSearch does.
  redirect,
  exempt,
  block
};

/// Adblock's order of rules. A later one wins, however specific an earlier one is.
enum class RulePriority : std::uint8_t { ordinary, exception, important, important_exception };

/// One thing that a list names. It has a `range`, an `expression`, or else a `host`.
struct ListEntry {
  /// As Url has it, but a `*` stands for any characters. The root of the DNS is empty.
  std::string host;
  std::string path;
  std::optional<AddressRange> range;
  /// A regular expression that matches a part of the host.
  std::string expression;

  HostScope scope = HostScope::host_and_subdomains;
  ListEffect effect = ListEffect::block;
  RulePriority priority = RulePriority::ordinary;
  /// A person who writes "www.a.example" means the site, while a DNS server means that host.
  bool names_site = false;
  /// Where there is a port, the entry holds for that port alone.
  std::optional<std::uint16_t> port;
  /// Domains for which the entry does not hold.
  std::vector<std::string> spared;
  std::uint32_t line = 0;

  [[nodiscard]] bool has_wildcard() const { return host.find('*') != std::string::npos; }
};

constexpr bool blocks(ListEffect effect) {
  return effect == ListEffect::block || effect == ListEffect::block_by_default;
}

/// What one line of a list names. A comment or a header names nothing.
struct ListLine {
  std::vector<ListEntry> entries;
  /// Why the line, or a part of it, is skipped.
  std::string_view fault;
  /// Says whether it is in no syntax of a list, rather than a rule that does not apply to sites.
  bool is_unreadable = false;

  static ListLine skipped(std::string_view cause) { return {.fault = cause}; }
  static ListLine unreadable() { return {.fault = "it is no host or URL", .is_unreadable = true}; }
  static ListLine of(std::optional<ListEntry> entry);

  /// Adds an entry, or notes that a part of the line is unreadable.
  void add(std::optional<ListEntry> entry);
};

using ListWords = std::vector<std::string_view>;

ListWords list_words(std::string_view text, std::string_view separators = " \t");

/// Removes `prefix`, in any letter case, where `text` starts with it.
bool take_prefix(std::string_view& text, std::string_view prefix);

/// Says whether a text is a host with a dot that needs no normalising, as most entries are.
bool is_normal_host(std::string_view text);

/// Reads a host, a URL, an IP address or a range. A leading "*." or "." narrows the entry's scope
/// to the subdomains.
std::optional<ListEntry> entry_for(std::string_view text);

/// Says what a DNS answer with this address does. No site on the web has a loopback or private one.
std::optional<ListEffect> effect_of_address(std::string_view address);

/// Says what an alias does: it leads to a page that explains the block, unless it stays within its
/// site or leads to a search engine's SafeSearch.
ListEffect effect_of_alias(std::string_view host, std::string_view target);

}  // namespace webkind
