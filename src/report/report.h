#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "webkind/options.h"

namespace webkind {

/// One HTML file that needs no other. Throws Error, naming file and line, for what is no result.
std::string report_of(const std::vector<std::filesystem::path>& results,
                      const ReportOptions& options);

}  // namespace webkind
