#include "web/addresses/address_ranges.h"

#include <arpa/inet.h>

#include <charconv>
#include <string>

#include "base/strings.h"

namespace webkind {

std::optional<AddressRange> AddressRange::parse(std::string_view text) {
  std::string_view address = text.substr(0, text.find('/'));
  const std::string_view prefix = text.substr(address.size());
  if (address.starts_with('[') && address.ends_with(']'))
    address = address.substr(1, address.size() - 2);
  const bool is_ipv4 = !contains(address, ":");
  const std::string mapped = (is_ipv4 ? "::ffff:" : "") + std::string(address);
  AddressRange range;
  if ((is_ipv4 && !contains(address, ".")) ||
      ::inet_pton(AF_INET6, mapped.c_str(), range.first.data()) != 1)
    return std::nullopt;
  if (prefix.empty()) return range;
  std::size_t bits = 0;
  const auto [end, code] = std::from_chars(prefix.begin() + 1, prefix.end(), bits);
  if (code != std::errc() || end != prefix.end() || bits > (is_ipv4 ? 32U : 128U))
    return std::nullopt;
  return range.widened_to(bits + (is_ipv4 ? 96 : 0));
}

AddressRange AddressRange::widened_to(std::size_t bits) const {
  AddressRange wider{first, bits};
  for (std::size_t byte = bits / 8; byte < first.size(); ++byte)
    wider.first[byte] &= byte == bits / 8 ? ~(0xFFU >> (bits % 8)) : 0U;
  return wider;
}

void AddressRanges::add(const AddressRange& range, std::uint32_t value) {
  values_.try_emplace(range, value);
  prefix_sizes_.insert(range.prefix_bits);
}

std::optional<AddressRanges::Match> AddressRanges::find(std::string_view address) const {
  const auto single = values_.empty() ? std::nullopt : AddressRange::parse(address);
  if (!single) return std::nullopt;
  for (const std::size_t bits : prefix_sizes_) {
    if (const auto found = values_.find(single->widened_to(bits)); found != values_.end())
      return Match{bits, found->second};
  }
  return std::nullopt;
}

}  // namespace webkind
