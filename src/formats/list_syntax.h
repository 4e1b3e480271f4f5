#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "web/address_ranges.h"
#include "web/url.h"

namespace webkind {

/// What one line of a block list or an allow list names. A comment or a header names nothing.
struct ListLine {
  std::vector<Url> sites;
  std::vector<AddressRange> ranges;
  /// A regular expression for hosts, as Pi-hole has them.
  std::string pattern;
  /// Says whether the line exempts what it names from blocking, as Adblock's "@@" does.
  bool is_exception = false;
  /// Where the line is skipped, this says why.
  std::string fault;
};

/// Reads lists as plain lists, hosts files, Adblock, dnsmasq, Unbound, RPZ and Pi-hole write them.
class ListSyntax {
 public:
  /// Takes the lines of one list in their order, since a header says how to read the rest.
  ListLine read(std::string_view line);

 private:
  bool is_adblock_ = false;
  /// The record at the head of a DNS zone can go on for several lines, within parentheses.
  bool is_within_zone_header_ = false;
};

}  // namespace webkind
