#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lists/list_entry.h"

namespace webkind {

/// Reads the rules of Adblock and AdGuard that name hosts.
class AdblockSyntax {
 public:
  /// Gives nothing for a line in another syntax. `line` is trimmed.
  std::optional<ListLine> read(std::string_view line, std::uint32_t number);

  /// Gives the lines whose rules a `$badfilter` rule switches off, in their order.
  [[nodiscard]] std::vector<std::uint32_t> disabled_lines() const;

 private:
  [[nodiscard]] bool is_rule(std::string_view line) const;
  ListLine read_rule(std::string_view text, std::uint32_t number);

  /// Under an Adblock header every line is a rule.
  bool has_header_ = false;
  bool has_rules_ = false;
  /// The hash of each rule, with its line.
  std::vector<std::pair<std::size_t, std::uint32_t>> rules_;
  std::unordered_set<std::size_t> bad_filters_;
};

}  // namespace webkind
