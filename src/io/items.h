#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fault.h"
#include "io/table.h"
#include "webkind/options.h"

namespace webkind {

struct WebAddress;

/// The bytes of the image at an address, if they can be had.
using ImageSupply = std::function<std::optional<std::string>(const WebAddress&)>;

/// A page from an archive, a store or the web.
struct Document {
  std::string bytes;
  /// What its HTTP header declared, if anything.
  std::string charset;
  /// Where redirects led, if anywhere.
  std::string url;
};

/// One thing to classify or to learn from, before anything is done with it.
struct Item {
  std::string url;
  std::string text;
  /// As the user wrote it, and where that leads.
  std::string file;
  std::filesystem::path path;
  /// A page's or an image's bytes, where the caller has them already.
  std::optional<std::string_view> bytes;
  /// Of `bytes`, as Document::charset.
  std::string charset;
  /// Of a page whose images do not lie beside it.
  ImageSupply find_image;
  /// In place of `bytes`, for a page that has to be decoded or waited for, on a worker's thread.
  std::function<OrFault<Document>()> load;
  /// Of a page's forms, only this one.
  std::optional<std::size_t> form_index;
  std::vector<std::string> labels;
  std::string caption;

  std::optional<Source> source;
  std::vector<Column> columns;
  std::optional<Fault> fault;

  /// Whether it was named on the command line, and not in a list.
  bool is_argument = false;
  /// Whether its record has its components, whatever the options say.
  bool shows_components = false;
  /// Told of its records, with their components, before they are written.
  std::function<void(std::span<const Record>)> on_answered;
};

/// Gives items one by one. A failure that ends them throws Error.
class ItemSource {
 public:
  ItemSource() = default;
  ItemSource(const ItemSource&) = delete;
  ItemSource& operator=(const ItemSource&) = delete;
  virtual ~ItemSource() = default;

  virtual bool next(Item& item) = 0;
  /// Whether more input is at hand without waiting for a pipe's writer.
  [[nodiscard]] virtual bool is_ready() const { return true; }
};

/// Whether the items of this kind are HTML pages.
constexpr bool comes_as_html(Kind kind) { return kind == Kind::page || kind == Kind::form; }

/// Whether an argument or a line of a list names a file, or a folder of them.
constexpr bool comes_as_file(Kind kind) { return comes_as_html(kind) || kind == Kind::image; }

/// What a record's `input` says of an item.
std::string describe(const Item& item, Kind kind);

/// How the columns of a table become the parts of items.
struct ItemLayout {
  /// Without a kind, lines of lists count as text and any table with an input column will do.
  std::optional<Kind> kind;
  std::optional<InputFormat> format;
  /// From a role to the name of its column, where the two differ.
  std::map<std::string, std::string> columns;
  std::vector<std::string> keep;
  bool needs_labels = false;
  std::string label_separator;
};

/// The items of one list or table.
class TableItems {
 public:
  TableItems(const std::filesystem::path& path, ItemLayout layout);

  bool next(Item& item);
  [[nodiscard]] bool is_ready() const { return table_->is_ready(); }
  /// Of JSON Lines, as far as the rows that were read tell.
  [[nodiscard]] bool has_role(const std::string& role) const {
    return table_->find_column(column_name(role)).has_value();
  }

 private:
  [[nodiscard]] const std::string& column_name(const std::string& role) const;
  [[nodiscard]] std::vector<std::string> input_columns() const;
  void find_columns();
  void require_columns() const;
  [[nodiscard]] std::string cell_text(std::optional<std::size_t> column) const;
  [[nodiscard]] std::vector<std::string> labels() const;
  void read_form_index(Item& item) const;

  ItemLayout layout_;
  InputFormat format_;
  std::filesystem::path folder_;
  std::unique_ptr<Table> table_;
  Row row_;
  std::size_t row_count_ = 0;
  std::size_t known_columns_ = 0;
  std::optional<std::size_t> url_, text_, file_, form_index_, label_, caption_;
  std::vector<std::pair<std::string, std::optional<std::size_t>>> kept_;
};

}  // namespace webkind
