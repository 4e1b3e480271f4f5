#include "io/items.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "io/json.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::array<std::string_view, 6> roles{"url",        "text",  "file",
                                                "form_index", "label", "caption"};
constexpr std::size_t described_characters = 200;

std::vector<std::string> input_roles(std::optional<Kind> kind) {
  if (kind == Kind::url) return {"url"};
  if (kind == Kind::text) return {"text", "file"};
  if (kind == Kind::page) return {"file", "text", "url"};
  if (kind == Kind::form) return {"file", "url"};
  if (kind == Kind::image) return {"file"};
  return {"text", "url", "file"};
}

bool keeps_all(const std::vector<std::string>& keep) {
  return keep.size() == 1 && keep[0] == "all";
}

}  // namespace

std::string describe(const Item& item, Kind kind) {
  if (kind != Kind::url && !item.file.empty()) return item.file;
  if (kind == Kind::text || (kind == Kind::page && item.url.empty())) {
    return std::string(first_characters(item.text, described_characters));
  }
  if (item.url.size() <= limits::url_bytes) return item.url;
  return std::string(first_characters(item.url, described_characters));
}

TableItems::TableItems(const std::filesystem::path& path, ItemLayout layout)
    : layout_(std::move(layout)), format_(layout_.format.value_or(format_of(path))) {
  for (const auto& [role, name] : layout_.columns) {
    if (is_among(role, roles)) continue;
    throw UsageError(fmt::format(
        "unknown role '{}'; the roles are url, text, file, form_index, label and caption", role));
  }
  folder_ = path.parent_path();
  table_ = open_table(path, format_, input_columns(), input_columns().front());
  if (layout_.keep.empty() && !layout_.needs_labels) layout_.keep = table_->usual_kept_columns();
  find_columns();
  if (known_columns_ > 0) require_columns();
}

const std::string& TableItems::column_name(const std::string& role) const {
  const auto renamed = layout_.columns.find(role);
  return renamed == layout_.columns.end() ? role : renamed->second;
}

std::vector<std::string> TableItems::input_columns() const {
  std::vector<std::string> names;
  for (const auto& role : input_roles(layout_.kind)) names.push_back(column_name(role));
  return names;
}

void TableItems::find_columns() {
  known_columns_ = table_->columns().size();
  url_ = table_->find_column(column_name("url"));
  text_ = table_->find_column(column_name("text"));
  file_ = table_->find_column(column_name("file"));
  if (layout_.kind.value_or(Kind::form) == Kind::form)
    form_index_ = table_->find_column(column_name("form_index"));
  if (layout_.needs_labels) label_ = table_->find_column(column_name("label"));
  if (layout_.kind.value_or(Kind::image) == Kind::image)
    caption_ = table_->find_column(column_name("caption"));
  kept_.clear();
  if (!keeps_all(layout_.keep)) {
    for (const auto& name : layout_.keep) {
      const auto column = table_->find_column(name);
      kept_.emplace_back(column ? table_->columns()[*column] : name, column);
    }
    return;
  }
  for (std::size_t i = 0; i < known_columns_; ++i) kept_.emplace_back(table_->columns()[i], i);
}

void TableItems::require_columns() const {
  const auto fail = [&](const std::string& missing, std::string_view advice) {
    fail_in(table_->name(), fmt::format("no column is named '{}' (there are: {}){}", missing,
                                        join(table_->columns(), ", "), advice));
  };
  const auto exists = [&](const std::string& name) {
    return table_->find_column(name).has_value();
  };
  if (std::ranges::none_of(input_columns(), exists)) {
    fail(join(input_columns(), "' or '"), "; say which one to use with --column ROLE=NAME");
  }
  if (layout_.needs_labels && !label_ && format_ == InputFormat::list) {
    fail_in(table_->name(), "no __label__ in the first line; for a table, give --input-format");
  }
  if (layout_.needs_labels && !label_) {
    fail(column_name("label"), "; say which one to use with --column label=NAME");
  }
  for (const auto& [role, name] : layout_.columns) {
    if (!exists(name)) fail(name, "");
  }
  for (const auto& [name, column] : kept_) {
    if (!column) fail(name, "");
  }
}

std::string TableItems::cell_text(std::optional<std::size_t> column) const {
  if (!column || *column >= row_.cells.size()) return {};
  const Cell& cell = row_.cells[*column];
  return cell.is_json && cell.text == "null" ? std::string() : std::string(trim(cell.text));
}

std::vector<std::string> TableItems::labels() const {
  const std::string text = cell_text(label_);
  if (text.empty()) return {};
  std::vector<std::string> cells{text};
  if (label_ && row_.cells[*label_].is_json) cells = parse_json_array(text).value_or(cells);
  std::vector<std::string> labels;
  for (const auto& cell : cells) {
    if (!layout_.label_separator.empty()) {
      for (const auto label : split(cell, layout_.label_separator)) labels.emplace_back(label);
    } else if (!trim(cell).empty()) {
      labels.emplace_back(trim(cell));
    }
  }
  return labels;
}

void TableItems::read_form_index(Item& item) const {
  const std::string cell = cell_text(form_index_);
  if (cell.empty()) return;
  // pandas writes whole numbers so, in a column with gaps.
  const char* end = cell.data() + cell.size() - (cell.ends_with(".0") ? 2 : 0);
  const auto [stop, error] = std::from_chars(cell.data(), end, item.form_index.emplace());
  if (error == std::errc() && stop == end) return;
  item.fault = Fault::error(
      reason::bad_row,
      fmt::format("{}: row {}: the form index '{}' is not a whole number", table_->name().string(),
                  row_count_, first_characters(cell, described_characters)));
}

bool TableItems::next(Item& item) {
  if (!table_->next(row_)) {
    // A key of JSON Lines may first appear in any row, so only the end shows that one is missing.
    if (format_ == InputFormat::jsonl && known_columns_ > 0) require_columns();
    return false;
  }
  if (table_->columns().size() != known_columns_) find_columns();
  ++row_count_;
  item = {};
  item.url = cell_text(url_);
  item.text = cell_text(text_);
  item.file = cell_text(file_);
  const bool is_table = format_ != InputFormat::list;
  if (!item.file.empty())
    item.path = is_table ? folder_ / item.file : std::filesystem::path(item.file);
  item.labels = labels();
  item.caption = cell_text(caption_);
  item.fault = std::move(row_.fault);
  if (!item.fault) read_form_index(item);
  if (is_table) item.source = Source{table_->name().string(), row_count_};
  for (const auto& [name, column] : kept_) {
    const Cell cell = column && *column < row_.cells.size() ? row_.cells[*column] : Cell();
    item.columns.push_back({name, cell.text, cell.is_json});
  }
  return true;
}

}  // namespace webkind
