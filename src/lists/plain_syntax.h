#pragma once

#include <optional>
#include <string_view>

#include "lists/list_entry.h"

namespace webkind {

/// Reads a line that is plainly a regular expression, as Pi-hole has them. A heading such as
/// "[Games]" is a valid expression too, which matches nearly every host.
std::optional<ListLine> pihole_line(std::string_view line);

/// Reads an address that is followed by the names that it is for.
std::optional<ListLine> hosts_line(std::string_view line);

/// Reads hosts, URLs and addresses as people write them.
ListLine plain_line(std::string_view line);

}  // namespace webkind
