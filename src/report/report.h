#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace webkind {

/// One HTML file that needs no other. Throws Error, naming file and line, for what is no result.
std::string report_of(const std::vector<std::filesystem::path>& results);

}  // namespace webkind
