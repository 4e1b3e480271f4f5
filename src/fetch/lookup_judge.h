#pragma once

#include <cstdint>
#include <string>

#include "fetch/private_address.h"
#include "web/addresses/address_ranges.h"

namespace webkind {

/// What came of resolving a host before a proxy is asked for it.
enum class LookupResult : std::uint8_t { public_addresses, private_address, no_address, timeout };

/// Decides by this machine's own lookups which hosts a proxy may be asked for.
class LookupJudge {
 public:
  enum class Verdict : std::uint8_t { send, refuse, retry };

  Verdict judge(const std::string& host, LookupResult result) {
    if (result == LookupResult::public_addresses) {
      has_name_server_ = has_name_server_ || !AddressRange::parse(host);
      return Verdict::send;
    }
    if (result == LookupResult::private_address || is_internal_name(host)) return Verdict::refuse;
    // Where only the proxy can resolve names, every lookup times out. Elsewhere a slow answer must
    // not skip the check.
    return result == LookupResult::timeout && has_name_server_ ? Verdict::retry : Verdict::send;
  }

 private:
  bool has_name_server_ = false;
};

}  // namespace webkind
