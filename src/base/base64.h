#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace webkind {

/// White space and missing padding are forgiven, as browsers forgive them.
std::optional<std::string> decode_base64(std::string_view text);

std::string encode_base64(std::string_view bytes);

}  // namespace webkind
