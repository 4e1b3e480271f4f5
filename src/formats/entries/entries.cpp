#include "formats/entries/entries.h"

#include <utility>

#include "formats/entries/table_formats.h"

namespace webkind {
namespace {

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
    return false;
  }
  columns_.find_in(table_->columns());
  entry = columns_.entry_of(row_);
  if (format != InputFormat::list) entry.source = Source{table_->name().string(), columns_.rows()};
  return true;
}

}  // namespace webkind
