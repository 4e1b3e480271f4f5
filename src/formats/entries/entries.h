#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "formats/entries/entry_columns.h"

namespace webkind {

/// Rows of a table that any thread can make entries of.
struct RawEntries {
  /// The sound lines of a bare list go to `take_line` instead, if that is given. Making an entry of
  /// a URL would take as long as writing its record.
  void parse(const std::function<void(Entry&&)>& take,
             const std::function<void(std::string&&)>& take_line = {}) const;

  std::unique_ptr<RawRows> rows;
  std::shared_ptr<const EntryColumns> columns;
  /// Number of rows between the last that `columns` has read and the first of these.
  std::size_t rows_between = 0;
};

/// Reads the entries of one list or table.
class EntryReader {
 public:
  EntryReader(const std::filesystem::path& path, EntryLayout layout);

  bool next(Entry& entry);
  /// Gives the next entries unparsed, or nothing where they or the end must come through `next`.
  std::optional<RawEntries> next_raw(std::size_t most_rows);
  [[nodiscard]] bool is_ready() const { return table_->is_ready(); }
  [[nodiscard]] std::optional<double> fraction_read() const { return table_->fraction_read(); }
  /// Only a log has columns that are kept unasked.
  [[nodiscard]] bool is_log() const { return !table_->usual_kept_columns().empty(); }
  /// In JSON Lines, only the rows that have been read so far can tell.
  [[nodiscard]] bool has_role(const std::string& role) const { return columns_.has_role(role); }

 private:
  std::unique_ptr<Table> table_;
  EntryColumns columns_;
  /// A copy of `columns_` from the time when later rows could tell it nothing that it needs.
  std::shared_ptr<const EntryColumns> settled_;
  Row row_;
  /// The fields within columns that no row has had so far, by role.
  std::map<std::string, std::string> unseen_fields_;
};

}  // namespace webkind
