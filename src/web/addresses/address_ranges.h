#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>

namespace webkind {

/// A block of IP addresses. An IPv4 address is held as IPv6 maps it.
struct AddressRange {
  std::array<std::uint8_t, 16> first{};
  std::size_t prefix_bits = 128;

  /// Reads an address, with or without brackets, or a range in CIDR notation.
  static std::optional<AddressRange> parse(std::string_view text);

  [[nodiscard]] AddressRange widened_to(std::size_t bits) const;
  auto operator<=>(const AddressRange&) const = default;
};

/// Finds the narrowest range that holds an address.
class AddressRanges {
 public:
  struct Match {
    std::size_t prefix_bits = 0;
    std::uint32_t value = 0;
  };

  void add(const AddressRange& range, std::uint32_t value);
  [[nodiscard]] std::optional<Match> find(std::string_view address) const;

 private:
  std::map<AddressRange, std::uint32_t> values_;
  std::set<std::size_t, std::greater<>> prefix_sizes_;
};

}  // namespace webkind
