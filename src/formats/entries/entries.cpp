#include "formats/entries/entries.h"

#include <utility>

#include "base/files.h"
#include "base/strings.h"
#include "formats/entries/table_formats.h"

namespace webkind {
namespace {

/// The names such as "metadata.url" that the user gave, by role. No header lists those.
std::map<std::string, std::string> inner_fields(const EntryLayout& layout) {
  std::map<std::string, std::string> fields = layout.columns;
  std::erase_if(fields, [](const auto& named) {
    return (named.first != "url" && named.first != "text") || !contains(named.second, ".");
  });
  return fields;
}

Entry placed_entry_of(Row& row, EntryColumns& columns) {
  Entry entry = columns.entry_of(row);
  if (columns.layout().format != InputFormat::list)
    entry.source = Source{columns.file().string(), columns.rows()};
  return entry;
}

/// Completes the layout with what the file tells.
std::unique_ptr<Table> open_for(const std::filesystem::path& path, EntryLayout& layout) {
  layout.require_known_roles();
  const InputFormat format = layout.format.emplace(layout.format.value_or(format_of(path)));
  auto table = open_table(
      path, {format, layout.input_columns(), layout.encoding, layout.sheet, layout.read_columns()});
  if (layout.keep.empty() && !layout.needs_labels) layout.keep = table->usual_kept_columns();
  return table;
}

}  // namespace

EntryReader::EntryReader(const std::filesystem::path& path, EntryLayout layout)
    : table_(open_for(path, layout)), columns_(table_->name(), std::move(layout)) {
  columns_.find_in(table_->columns());
  if (!table_->columns().empty()) columns_.require_all();
}

bool EntryReader::next(Entry& entry) {
  const auto format = columns_.layout().format;
  if (!table_->next(row_)) {
    // A key of JSON Lines may first appear in any row, so only the end shows that one is missing.
    if (format == InputFormat::jsonl && !table_->columns().empty()) columns_.require_all();
    if (columns_.rows() > 0 && !unseen_fields_.empty())
      fail_in(table_->name(), "no field is named '" + unseen_fields_.begin()->second + "'");
    return false;
  }
  columns_.find_in(table_->columns());
  if (columns_.rows() == 0) unseen_fields_ = inner_fields(columns_.layout());
  std::erase_if(unseen_fields_,
                [&](const auto& named) { return columns_.has_field(named.first, row_); });
  entry = placed_entry_of(row_, columns_);
  return true;
}

std::optional<RawEntries> EntryReader::next_raw(std::size_t most_rows) {
  if (!settled_) {
    if (columns_.rows() == 0 || !unseen_fields_.empty() || !columns_.is_settled())
      return std::nullopt;
    settled_ = std::make_shared<const EntryColumns>(columns_);
  }
  RawEntries raw{table_->next_raw(most_rows), settled_, columns_.rows() - settled_->rows()};
  if (!raw.rows) return std::nullopt;
  columns_.skip_rows(raw.rows->size());
  return raw;
}

void RawEntries::parse(const std::function<void(Entry&&)>& take,
                       const std::function<void(std::string&&)>& take_line) const {
  EntryColumns own = *columns;
  own.skip_rows(rows_between);
  const bool is_bare = take_line && own.is_bare_list();
  rows->parse([&](Row& row, const std::vector<std::string>& names) {
    if (is_bare && !row.fault) {
      take_line(std::move(row.cells.front().text));
      return;
    }
    own.find_in(names);
    take(placed_entry_of(row, own));
  });
}

}  // namespace webkind
