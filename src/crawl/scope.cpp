#include "crawl/scope.h"

#include "base/option_names.h"
#include "base/strings.h"
#include "web/addresses/credentials.h"
#include "webkind/error.h"

namespace webkind {

Scope::Scope(const std::vector<std::string>& entries)
    : is_open_(is_among("any", entries)), keeps_to_hosts_(is_among("host", entries)) {
  for (const std::string& entry : entries) {
    if (entry == "any" || entry == "host" || entry == "site") continue;
    const auto address = parse_address(entry);
    if (!address || (!contains(entry, ".") && entry != "localhost"))
      throw UsageError(with_options("`scope` takes site, host, any or a domain, not '") +
                       without_credentials(entry) + "'");
    domains_.emplace(address->host());
  }
}

void Scope::add_seed(const Url& seed) {
  const std::scoped_lock lock(mutex_);
  hosts_.emplace(seed.host());
  if (!keeps_to_hosts_) domains_.emplace(parse_address(seed.site()).value_or(seed).host());
}

bool Scope::holds(const Url& address) const {
  const std::scoped_lock lock(mutex_);
  if (is_open_ || hosts_.contains(address.host())) return true;
  for (std::string_view domain = address.host(); !domains_.contains(domain);
       domain.remove_prefix(domain.find('.') + 1)) {
    if (!contains(domain, ".")) return false;
  }
  return true;
}

}  // namespace webkind
