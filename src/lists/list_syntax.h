#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "lists/adblock_syntax.h"
#include "lists/dns_syntax.h"
#include "lists/list_entry.h"

namespace webkind {

/// Reads lists as plain lists, hosts files, Adblock, dnsmasq, Unbound, RPZ and Pi-hole write them.
class ListSyntax {
 public:
  /// Takes the lines of one list in their order, since a header says how to read the rest.
  ListLine read(std::string_view line, std::uint32_t number);
  /// Gives the entries that only the whole list settles.
  void finish(const std::function<void(ListEntry)>& take) { unbound_.finish(take); }
  /// Gives the lines whose entries another line takes back, in their order.
  [[nodiscard]] std::vector<std::uint32_t> disabled_lines() const {
    return adblock_.disabled_lines();
  }

 private:
  ListLine read_in_any_syntax(std::string_view line, std::uint32_t number);

  AdblockSyntax adblock_;
  UnboundSyntax unbound_;
  PolicyZoneSyntax zone_;
};

}  // namespace webkind
