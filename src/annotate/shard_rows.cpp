#include "annotate/shard_rows.h"

#include <fmt/format.h>

#include <algorithm>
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
        shard_(&shard),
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
    entry.file = shard_->name;
    entry.path.clear();
    if (!entry.fault && entry.text.empty() && entry.html.empty())
      entry.fault = Fault::empty(reason::blank);
    return item_kind(Kind::text).item_of(std::move(entry));
  }

 private:
  EntryColumns columns_;
  const Shard* shard_;
  std::set<std::string>* roles_;
  std::vector<std::string> missing_{"text", "html", "url"};
};

/// Gives the size of `names` where no column holds records.
std::size_t record_column_in(const std::vector<std::string>& names) {
  return static_cast<std::size_t>(std::ranges::find(names, record_field) - names.begin());
}

EarlierVerdict verdict_in(const Row& row, const std::vector<std::string>& names) {
  const std::size_t column = record_column_in(names);
  if (column >= row.cells.size() || !row.cells[column].is_json) return {};
  return EarlierVerdict::of(
      [&](const std::string& name) { return json_field(row.cells[column].text, '/' + name); });
}

void parse_lines(ShardRows& rows, std::vector<Item>& items) {
  RowItems maker(*rows.shard, rows.roles);
  std::vector<std::string> read_columns = maker.read_columns();
  read_columns.emplace_back(record_field);
  JsonRowReader reader(rows.shard->input, std::move(read_columns));
  Row row;
  for (LineView& line : rows.json.lines) {
    row.cells.clear();
    row.fault.reset();
    const std::string cause = line.is_too_long
                                  ? fmt::format("longer than {} MiB", limits::row_bytes >> 20U)
                                  : reader.read(line.text, row);
    if (!cause.empty()) {
      row.fault = Fault::error(line.is_too_long ? reason::too_large : reason::bad_row,
                               fmt::format("line {}: {}", line.number, cause));
      if (auto object = stand_in_for(line.text)) line.text = rows.json.keep(std::move(*object));
    }
    rows.earlier.push_back(verdict_in(row, reader.columns()));
    items.push_back(maker.item_of(row, reader.columns()));
  }
}

void parse_parquet(ShardRows& rows, std::vector<Item>& items) {
  RowItems maker(*rows.shard, rows.roles);
  const std::vector<std::string>& names = rows.shard->parquet_columns;
  const ParquetCells cells(names, maker.read_columns());
  const std::size_t records = record_column_in(names);
  for (std::size_t index = 0; index < rows.parquet->size(); ++index) {
    Row row = cells.row_at(*rows.parquet, index);
    items.push_back(maker.item_of(row, names));
    rows.earlier.push_back(EarlierVerdict::of([&](const std::string& name) {
      return records < names.size() ? rows.parquet->field(index, records, name) : Cell();
    }));
  }
}

}  // namespace

void ShardRows::parse(std::vector<Item>& items) try {
  const std::size_t count = parquet ? parquet->size() : json.lines.size();
  items.reserve(count);
  earlier.reserve(count);
  if (!json.lines.empty()) parse_lines(*this, items);
  if (parquet) parse_parquet(*this, items);
  if (first_block < end_block) digest = shard->digest->of_blocks(first_block, end_block);
} catch (const Error& error) {
  failure = error.what();
  items.clear();
}

}  // namespace webkind
