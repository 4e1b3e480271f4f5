#pragma once

#include <string>
#include <string_view>

#include "webkind/record.h"

namespace webkind {

std::string_view name_of(Status status);
std::string_view name_of(ComponentType type);

/// One line of JSON, without its newline.
void append_json(std::string& out, const Record& record, bool with_input = true);

}  // namespace webkind
