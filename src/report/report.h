#pragma once

#include <filesystem>
#include <vector>

#include "webkind/options.h"

namespace webkind {

/// Writes one HTML file that needs no other. Throws Error, naming file and line, for what is no
/// result, and where there are none to replace an earlier report with.
void write_html_report(const std::vector<std::filesystem::path>& results,
                       const std::filesystem::path& output, const ReportOptions& options);

}  // namespace webkind
