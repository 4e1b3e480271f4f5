#pragma once

#include "formats/tables/line_table.h"

namespace webkind {

/// The address in a line of Squid's native, common or combined log format, behind any prefix.
std::optional<std::string_view> requested_url(std::string_view line);

/// Opens a Squid log as a table with the columns time (in UTC, by ISO 8601), client, user and
/// `url_column`.
std::unique_ptr<Table> open_squid_log(std::unique_ptr<LineReader> lines,
                                      const std::string& url_column);

}  // namespace webkind
