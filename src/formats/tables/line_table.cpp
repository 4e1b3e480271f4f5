#include "formats/tables/line_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

bool is_blank(const Cell& cell) { return trim(cell.text).empty(); }

}  // namespace

bool holds_nothing(std::string_view line) {
  line = trim(line);
  return line.empty() || (line.starts_with("```") && std::ranges::all_of(line.substr(3), is_lower));
}

std::string not_utf8() {
  return with_options("not UTF-8; name its charset with `encoding`, such as windows-1252");
}

bool LineTable::next(Row& row) {
  while (next_line(line_)) {
    row.cells.clear();
    row.fault.reset();
    const auto fail = [&, number = line_.number](std::string_view code, std::string_view cause) {
      row.fault =
          Fault::error(code, fmt::format("{}: line {}: {}", name().string(), number, cause));
    };
    if (line_.is_too_long) {
      fail(reason::too_large, fmt::format("longer than {} MiB", limits::row_bytes >> 20U));
      return true;
    }
    if (holds_nothing(line_.text)) continue;
    if (const auto cause = parse(line_, row); !cause.empty()) fail(reason::bad_row, cause);
    for (Cell& cell : row.cells) {
      if (is_utf8(cell.text)) continue;
      cell.text = to_utf8(cell.text);
      fail(reason::bad_row, not_utf8());
    }
    if (row.fault || keeps_blank_rows() || !std::ranges::all_of(row.cells, is_blank)) return true;
  }
  return false;
}

}  // namespace webkind
