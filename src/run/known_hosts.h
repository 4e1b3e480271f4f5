#pragma once

#include "predict/site_lookup.h"
#include "tasks/item.h"

namespace webkind {

/// Gives every host of the user's and the shipped tables. `with_www` adds "www." before each
/// registrable domain, for a block list whose entries do not cover their subdomains.
std::unique_ptr<ItemSource> known_hosts(const SiteKnowledge& knowledge, bool with_www);

}  // namespace webkind
