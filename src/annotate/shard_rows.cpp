#include "annotate/shard_rows.h"

#include <fmt/format.h>

#include <utility>

#include "annotate/shard.h"
#include "base/limits.h"
#include "formats/entries/entry_columns.h"
#include "formats/tables/json_rows.h"
#include "formats/tables/parquet_table.h"
#include "tasks/kinds.h"

namespace webkind {
namespace {

/// Makes items of rows, by the rules of every other verb, and notes which roles they fill.
class RowItems {
 public:
  RowItems(const Shard& shard, std::set<std::string>& roles)
      : columns_(shard.input, {.roles = {{"text", "html"}, {}},
                               .format = InputFormat::jsonl,
                               .columns = shard.columns}),
        shard_name_(&shard.name),
        roles_(&roles) {}

  [[nodiscard]] std::vector<std::string> read_columns() const {
    return columns_.layout().read_columns();
  }

  Item item_of(Row& row, const std::vector<std::string>& names) {
    columns_.find_in(names);
    std::erase_if(missing_, [&](const std::string& role) {
      return columns_.has_field(role, row) && roles_->insert(role).second;
    });
    Entry entry = columns_.entry_of(row);
    // A corpus comes from strangers, so no row may name a file to read.
    entry.file = *shard_name_;
    entry.path.clear();
    if (!entry.fault && entry.text.empty() && entry.html.empty())
      entry.fault = Fault::empty(reason::blank);
    return item_kind(Kind::text).item_of(std::move(entry));
  }

 private:
  EntryColumns columns_;
  const std::string* shard_name_;
  std::set<std::string>* roles_;
  std::vector<std::string> missing_{"text", "html", "url"};
};

void parse_lines(ShardRows& rows, std::vector<Item>& items) {
  RowItems maker(*rows.shard, rows.roles);
  JsonRowReader reader(rows.shard->input, maker.read_columns());
  Row row;
  for (ShardLine& line : rows.lines) {
    row.cells.clear();
    row.fault.reset();
    const std::string cause = line.is_too_long
                                  ? fmt::format("longer than {} MiB", limits::row_bytes >> 20U)
                                  : reader.read(line.text, row);
    if (!cause.empty()) {
      row.fault = Fault::error(line.is_too_long ? reason::too_large : reason::bad_row,
                               fmt::format("line {}: {}", line.number, cause));
      line.text = object_of_line(std::move(line.text));
    }
    items.push_back(maker.item_of(row, reader.columns()));
  }
}

void parse_parquet(ShardRows& rows, std::vector<Item>& items) {
  RowItems maker(*rows.shard, rows.roles);
  const std::vector<std::string>& names = rows.shard->parquet_columns;
  const ParquetCells cells(names, maker.read_columns());
  for (std::size_t index = 0; index < rows.parquet->size(); ++index) {
    Row row = cells.row_at(*rows.parquet, index);
    items.push_back(maker.item_of(row, names));
  }
}

}  // namespace

void ShardRows::parse(std::vector<Item>& items) try {
  items.reserve(parquet ? parquet->size() : lines.size());
  if (!lines.empty()) parse_lines(*this, items);
  if (parquet) parse_parquet(*this, items);
  if (first_block < end_block) digest = shard->digest->of_blocks(first_block, end_block);
} catch (const Error& error) {
  failure = error.what();
  items.clear();
}

}  // namespace webkind
