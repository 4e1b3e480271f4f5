#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lists/list_entry.h"

/// The configurations of DNS servers. Each reader gives nothing for a line in another syntax.
namespace webkind {

std::optional<ListLine> dnsmasq_line(std::string_view line);

/// Reads Unbound's `local-zone` and `local-data`. What either does depends on the other, in any
/// order, so their entries come at the end.
class UnboundSyntax {
 public:
  std::optional<ListLine> read(std::string_view line, std::uint32_t number);
  void finish(const std::function<void(ListEntry)>& take);

 private:
  struct Zone {
    ListEffect effect = ListEffect::block;
    /// The types whose names start with "always" ignore local data.
    bool uses_data = true;
    /// In a zone of the type "redirect", the data of its top answer for all of it.
    bool is_redirect = false;
    std::uint32_t line = 0;
  };

  ListLine read_zone(const ListWords& words, std::uint32_t number);
  ListLine read_data(const ListWords& words, std::uint32_t number);
  Zone* zone_around(std::string host);

  bool is_unbound_ = false;
  std::unordered_map<std::string, Zone> zones_;
  std::vector<ListEntry> data_;
};

/// Reads a response policy zone (RPZ), which is a zone file as in RFC 1035, section 5.
class PolicyZoneSyntax {
 public:
  /// `is_indented` says whether the line started with a blank, which repeats the last owner.
  std::optional<ListLine> read(std::string_view line, bool is_indented);

 private:
  [[nodiscard]] std::string absolute(std::string_view name) const;
  [[nodiscard]] ListLine policy(std::string_view type, std::string_view value) const;

  /// Names are in lower case and have no final dot. The zone's own is empty until it is known.
  std::string zone_;
  std::string origin_;
  std::string owner_;
  bool is_within_parentheses_ = false;
};

}  // namespace webkind
