#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/table.h"
#include "webkind/options.h"

namespace webkind {

/// Says which field of a form a row means. The parts that are given must all agree.
struct FieldKey {
  std::string name;
  std::string id;
  std::optional<std::size_t> byte_offset;
};

/// One row of a list or table, with its cells sorted by their roles.
struct Entry {
  std::string url;
  std::string text;
  /// `file` is the cell as the user wrote it, and `path` is where that leads.
  std::string file;
  std::filesystem::path path;
  std::optional<std::size_t> form_index;
  std::vector<std::string> labels;
  std::string caption;

  std::optional<Source> source;
  std::vector<Column> columns;
  std::optional<Fault> fault;
  bool was_denied = false;
  std::string html;
  /// It is null unless the table has a column that can pick a field.
  std::shared_ptr<const FieldKey> field;
};

/// The roles that a table is read for.
struct Roles {
  /// The table needs a column for one of these. The lines of a list have the first.
  std::vector<std::string> inputs{"text", "url", "file", "html"};
  /// These are read where the table has them.
  std::vector<std::string> others{"form_index", "caption", "name"};
};

/// Says how the columns of a table become the parts of entries.
struct EntryLayout {
  Roles roles;
  std::optional<InputFormat> format;
  /// Maps a role to the name of its column, where the two differ.
  std::map<std::string, std::string> columns;
  std::vector<std::string> keep;
  bool needs_labels = false;
  std::string label_separator;
  std::string encoding;
  std::string sheet;
};

/// Reads the entries of one list or table.
class EntryReader {
 public:
  EntryReader(const std::filesystem::path& path, EntryLayout layout);

  bool next(Entry& entry);
  [[nodiscard]] bool is_ready() const { return table_->is_ready(); }
  [[nodiscard]] std::optional<double> fraction_read() const { return table_->fraction_read(); }
  /// In JSON Lines, only the rows that have been read so far can tell.
  [[nodiscard]] bool has_role(const std::string& role) const {
    return find_place(column_name(role)).has_value();
  }

 private:
  [[nodiscard]] const std::string& column_name(const std::string& role) const;
  [[nodiscard]] std::vector<std::string> input_columns() const;
  /// A column, or a field within one.
  struct Place {
    std::size_t column = 0;
    /// This is a JSON pointer, which is empty for the whole cell.
    std::string field;
  };

  [[nodiscard]] std::optional<Place> find_place(const std::string& name) const;
  [[nodiscard]] Cell cell_at(const std::optional<Place>& place) const;
  void find_columns();
  void require_columns() const;
  [[nodiscard]] std::string cell_text(const std::optional<Place>& place) const;
  [[nodiscard]] std::vector<std::string> labels() const;
  [[nodiscard]] std::optional<std::size_t> number_at(const std::optional<Place>& place,
                                                     std::string_view what, Entry& entry) const;

  EntryLayout layout_;
  InputFormat format_;
  std::filesystem::path folder_;
  std::unique_ptr<Table> table_;
  Row row_;
  std::size_t row_count_ = 0;
  std::size_t known_columns_ = 0;
  std::optional<Place> url_, text_, html_, file_, form_index_, label_, caption_;
  std::optional<Place> name_, id_, byte_offset_;
  std::vector<std::pair<std::string, std::optional<Place>>> kept_;
};

}  // namespace webkind
