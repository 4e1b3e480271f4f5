#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "webkind/options.h"

namespace webkind {

/// Reads a name from each line, or a table with `label` and perhaps `description`, `parent` and
/// `id`. Throws Error with the file and the cause.
std::vector<Category> read_categories(const std::filesystem::path& path,
                                      const std::string& encoding);

}  // namespace webkind
