#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/tables/table.h"
#include "webkind/options.h"

namespace webkind {

/// A sheet to label says in this column why each row is on it.
inline constexpr const char* picked_column = "picked";
inline constexpr const char* picked_at_random = "at random";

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
  Warnings warnings;
  /// Null unless the table has a column that can pick a field.
  std::shared_ptr<const FieldKey> field;
  /// Says whether a labelled row belongs to a random sample of the sheet that it was picked from.
  bool is_random_pick = false;
};

/// The roles that a table is read for.
struct Roles {
  /// The table needs a column for one of these. The lines of a list have the first.
  std::vector<std::string> inputs{"text", "url", "file", "html"};
  /// Optional roles, which are read if the table has them.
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

  [[nodiscard]] const std::string& column_name(const std::string& role) const;
  [[nodiscard]] std::vector<std::string> input_columns() const;
  /// Names the columns whose cells are needed. An empty list stands for all.
  [[nodiscard]] std::vector<std::string> read_columns() const;
  /// Throws UsageError for a key of `columns` that is no role.
  void require_known_roles() const;
};

/// Knows which columns of a table have which role, and makes an entry of each row.
class EntryColumns {
 public:
  /// The layout must name its format. Messages name `file`, and rows name files from its folder.
  EntryColumns(std::filesystem::path file, EntryLayout layout);

  /// Must see the table's columns before each row, since a row of JSON may add some.
  void find_in(const std::vector<std::string>& names);
  /// Throws Error where a column that the layout needs has not been seen.
  void require_all() const;
  /// Says whether it has seen all the columns that it needs, and no later row can add to or rename
  /// those that are kept.
  [[nodiscard]] bool is_settled() const;
  /// Says whether a row without a fault gives nothing but its one cell, as the address or the text
  /// that the first role calls for.
  [[nodiscard]] bool is_bare_list() const;
  /// May take the row's cells.
  Entry entry_of(Row& row);

  [[nodiscard]] bool has_role(const std::string& role) const {
    return !locate(layout_.column_name(role)).empty();
  }
  /// Says whether the role "text", "html" or "url" has a column, or in this row a field within one.
  [[nodiscard]] bool has_field(const std::string& role, const Row& row) const;
  [[nodiscard]] const EntryLayout& layout() const { return layout_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_name_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// Counts rows that a copy of it reads.
  void skip_rows(std::size_t count) { rows_ += count; }

 private:
  /// A column, or a field within one.
  struct Location {
    std::size_t column = 0;
    /// A JSON pointer, which is empty for the whole cell.
    std::string field;
  };
  /// The first that has a value in a row counts. Each row of JSON may spell a key its own way.
  using Locations = std::vector<Location>;

  [[nodiscard]] std::vector<std::size_t> columns_named(std::string_view name) const;
  [[nodiscard]] Locations locate(const std::string& name) const;
  [[nodiscard]] Locations locate_role(const std::string& role) const;
  void find_kept();
  [[nodiscard]] std::string what_is_missing() const;
  [[nodiscard]] static Cell cell_at(const Locations& locations, const Row& row);
  [[nodiscard]] static std::string text_at(const Locations& locations, const Row& row);
  /// Gives what `text_at` does, and takes it from the row where nothing else reads that cell.
  [[nodiscard]] std::string take_text_at(const Locations& locations, Row& row) const;
  void count_readers();
  [[nodiscard]] std::string url_of(Row& row) const;
  [[nodiscard]] std::vector<std::string> labels_of(const Row& row) const;
  [[nodiscard]] std::optional<std::size_t> number_in(const std::string& cell, std::string_view what,
                                                     Entry& entry) const;

  std::filesystem::path file_name_;
  EntryLayout layout_;
  std::vector<std::string> names_;
  std::size_t rows_ = 0;
  Locations url_, metadata_url_, text_, html_, file_, form_index_, label_, caption_;
  Locations title_, description_, name_, id_, byte_offset_, picked_;
  std::vector<std::pair<std::string, Locations>> kept_;
  bool reads_labels_ = false;
  /// Says for each column how many of the locations above lie in it.
  std::vector<std::size_t> readers_;
};

}  // namespace webkind
