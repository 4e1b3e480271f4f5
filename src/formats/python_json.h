#pragma once

#include <string>
#include <string_view>

namespace webkind {

/// Makes standard JSON of what Python's `json` writes, as `to_standard_json` says. All else stays
/// as it is, whether or not it is JSON.
std::string standard_json(std::string_view json);

}  // namespace webkind
