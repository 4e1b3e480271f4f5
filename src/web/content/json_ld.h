#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// Gives the headlines, descriptions and bodies in a script of schema.org's JSON-LD, in their
/// order.
std::vector<std::string> texts_of_json_ld(std::string_view json);

}  // namespace webkind
