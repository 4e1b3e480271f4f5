#include "formats/tables/line_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "webkind/error.h"

namespace webkind {
namespace {

bool is_blank(const Cell& cell) { return trim(cell.text).empty(); }

/// Calls `parse` to fill the row, and gives it any fault. Returns false where the row is a gap.
template <class Parse>
bool make_row(const std::filesystem::path& file, const LineView& line, bool keeps_blank_rows,
              Row& row, Parse parse) {
  row.cells.clear();
  row.fault.reset();
  const auto fail = [&](std::string_view code, std::string_view cause) {
    row.fault =
        Fault::error(code, fmt::format("{}: line {}: {}", file.string(), line.number, cause));
  };
  if (line.is_too_long) {
    fail(reason::too_large, fmt::format("longer than {} MiB", limits::row_bytes >> 20U));
    return true;
  }
  if (holds_nothing(line.text)) return false;
  if (const std::string cause = parse(); !cause.empty()) fail(reason::bad_row, cause);
  for (Cell& cell : row.cells) {
    if (is_utf8(cell.text)) continue;
    cell.text = to_utf8(cell.text);
    fail(reason::bad_row, not_utf8());
  }
  return row.fault || keeps_blank_rows || !std::ranges::all_of(row.cells, is_blank);
}

}  // namespace

/// What a table knew when its lines began to leave it unparsed.
struct LineTable::Snapshot {
  std::filesystem::path file;
  std::vector<std::string> columns;
  LineParser parser;
  bool keeps_blank_rows = false;
};

class LineTable::RawLines final : public RawRows {
 public:
  RawLines(std::shared_ptr<const Snapshot> table, LineBatch batch)
      : RawRows(batch.lines.size(), batch.bytes),
        table_(std::move(table)),
        batch_(std::move(batch)) {}

  void parse(const Take& take) const override {
    std::vector<std::string> columns = table_->columns;
    const LineParser parser = table_->parser;
    Row row;
    for (const LineView& line : batch_.lines) {
      if (make_row(table_->file, line, table_->keeps_blank_rows, row,
                   [&] { return parser(line.text, row, columns); }))
        take(row, columns);
    }
  }

 private:
  std::shared_ptr<const Snapshot> table_;
  LineBatch batch_;
};

std::string not_utf8() {
  return with_options("not UTF-8; name its charset with `encoding`, such as windows-1252");
}

bool LineTable::next(Row& row) {
  if (failure_) std::rethrow_exception(failure_);
  while (!has_ended_ && next_line(line_)) {
    if (make_row(name(), {line_.text, line_.number, line_.is_too_long}, keeps_blank_rows(), row,
                 [&] { return parse(line_, row); }))
      return true;
  }
  return false;
}

std::unique_ptr<RawRows> LineTable::next_raw(std::size_t most_rows) {
  if (!snapshot_)
    snapshot_ = std::make_shared<Snapshot>(name(), columns(), line_parser(), keeps_blank_rows());
  if (!snapshot_->parser || has_ended_ || failure_) return nullptr;
  LineBatch batch;
  try {
    has_ended_ = !batch.read(*lines_, most_rows);
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  return batch.lines.empty() ? nullptr : std::make_unique<RawLines>(snapshot_, std::move(batch));
}

}  // namespace webkind
