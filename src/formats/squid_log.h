#pragma once

#include "formats/line_table.h"

namespace webkind {

/// Says whether a line is in Squid's native, common or combined log format, behind any prefix.
bool is_squid_log_line(std::string_view line);

/// Its columns are time (in UTC, by ISO 8601), client, user and `url_column`.
std::unique_ptr<Table> open_squid_log(std::unique_ptr<LineReader> lines,
                                      const std::string& url_column);

}  // namespace webkind
