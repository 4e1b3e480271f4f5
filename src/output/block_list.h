#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "webkind/options.h"

namespace webkind {

constexpr bool is_block_list(OutputFormat format) {
  return format >= OutputFormat::pihole && format <= OutputFormat::rpz;
}

constexpr bool can_block_subdomains_alone(OutputFormat format) {
  return format == OutputFormat::dnsmasq || format == OutputFormat::rpz;
}

/// What a filter does to a host, and to those of its subdomains that have no verdict of their own.
struct HostVerdict {
  /// In ASCII.
  std::string name;
  bool blocks_host = false;
  bool blocks_subdomains = false;
};

/// Says whether DNS can hold the name, and no reader of the format would take it for syntax.
bool is_listable(std::string_view name, OutputFormat format);

/// Writes the fewest entries that have these verdicts hold, in their order. Where a format cannot
/// tell a host from its subdomains, it blocks less. Throws Error where `out` fails.
void write_block_list(std::span<const HostVerdict> verdicts, OutputFormat format,
                      std::ostream& out);

}  // namespace webkind
