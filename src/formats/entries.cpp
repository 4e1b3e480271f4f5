#include "formats/entries.h"
#include <utility>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include <set>

#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "formats/json_table.h"
#include "formats/table_formats.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::array<std::string_view, 10> roles{"url",   "text",    "html", "file", "form_index",
                                                 "label", "caption", "name", "id",   "byte_offset"};
constexpr std::size_t described_characters = 200;

bool keeps_all(const std::vector<std::string>& keep) {
  return keep.size() == 1 && keep[0] == "all";
}

}  // namespace

EntryReader::EntryReader(const std::filesystem::path& path, EntryLayout layout)
    : layout_(std::move(layout)), format_(layout_.format.value_or(format_of(path))) {
  for (const auto& [role, name] : layout_.columns) {
    if (is_among(role, roles)) continue;
    throw UsageError(fmt::format(
        "unknown role '{}'; the roles are url, text, html, file, form_index, label and caption, "
        "and for fields name, id and byte_offset",
        role));
  }
  folder_ = path.parent_path();
  TableLayout table{format_, input_columns(), layout_.encoding, layout_.sheet};
  if (!keeps_all(layout_.keep)) {
    table.read_columns = layout_.keep;
    for (const std::string_view role : roles)
      table.read_columns.push_back(column_name(std::string(role)));
  }
  table_ = open_table(path, table);
  if (layout_.keep.empty() && !layout_.needs_labels) layout_.keep = table_->usual_kept_columns();
  find_columns();
  if (known_columns_ > 0) require_columns();
}

const std::string& EntryReader::column_name(const std::string& role) const {
  const auto renamed = layout_.columns.find(role);
  return renamed == layout_.columns.end() ? role : renamed->second;
}

std::vector<std::string> EntryReader::input_columns() const {
  std::vector<std::string> names;
  names.reserve(layout_.roles.inputs.size());
  for (const auto& role : layout_.roles.inputs) names.push_back(column_name(role));
  return names;
}

std::optional<EntryReader::Place> EntryReader::find_place(const std::string& name) const {
  if (const auto column = table_->find_column(name)) return Place{*column};
  const auto outer =
      contains(name, ".") ? table_->find_column(name.substr(0, name.find('.'))) : std::nullopt;
  if (!outer) return std::nullopt;
  return Place{*outer, json_pointer_of(name.substr(name.find('.') + 1))};
}

Cell EntryReader::cell_at(const std::optional<Place>& place) const {
  if (!place || place->column >= row_.cells.size()) return {};
  const Cell& cell = row_.cells[place->column];
  return place->field.empty() ? cell : json_field(cell.text, place->field);
}

void EntryReader::find_columns() {
  known_columns_ = table_->columns().size();
  url_ = find_place(column_name("url"));
  file_ = find_place(column_name("file"));
  if (is_among("html", layout_.roles.inputs)) html_ = find_place(column_name("html"));
  // Where the user has named the HTML, a text beside it is not meant.
  if (!layout_.columns.contains("html") || layout_.columns.contains("text"))
    text_ = find_place(column_name("text"));
  if (is_among("form_index", layout_.roles.others))
    form_index_ = find_place(column_name("form_index"));
  if (layout_.needs_labels) label_ = find_place(column_name("label"));
  if (is_among("caption", layout_.roles.others)) caption_ = find_place(column_name("caption"));
  if (is_among("name", layout_.roles.others) &&
      (form_index_ || layout_.roles.inputs.front() == "file")) {
    name_ = find_place(column_name("name"));
    id_ = find_place(column_name("id"));
    byte_offset_ = find_place(column_name("byte_offset"));
  }
  kept_.clear();
  if (!keeps_all(layout_.keep)) {
    for (const auto& name : layout_.keep) {
      const auto place = find_place(name);
      kept_.emplace_back(place && place->field.empty() ? table_->columns()[place->column] : name,
                         place);
    }
    return;
  }
  // A name that comes again gets a number, so that no cell hides another.
  std::set<std::string> taken(table_->columns().begin(), table_->columns().end());
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = 0; i < known_columns_; ++i) {
    const std::string& header = table_->columns()[i];
    std::string name = header;
    if (uses[header]++ > 0) {
      for (std::size_t number = uses[header]; !taken.insert(name).second; ++number)
        name = fmt::format("{}_{}", header, number);
    }
    kept_.emplace_back(std::move(name), Place{i});
  }
}

void EntryReader::require_columns() const {
  const auto fail = [&](const std::string& missing, std::string_view advice) {
    fail_in(table_->name(),
            fmt::format("no column is named '{}' (there are: {}){}", missing,
                        join(table_->columns(), ", "),
                        advice.empty() ? did_you_mean(missing, table_->columns()) : advice));
  };
  const auto exists = [&](const std::string& name) { return find_place(name).has_value(); };
  if (std::ranges::none_of(input_columns(), exists)) {
    fail(join(input_columns(), "' or '"), advice_on_columns(input_columns(), table_->columns()));
  }
  if (layout_.needs_labels && !label_ && format_ == InputFormat::list) {
    fail_in(table_->name(),
            with_options("no __label__ in the first line; for a table, give `input.format`"));
  }
  if (layout_.needs_labels && !label_) {
    fail(column_name("label"), with_options("; say which one to use with `columns` label=NAME"));
  }
  for (const auto& [role, name] : layout_.columns) {
    if (!exists(name)) fail(name, "");
  }
  for (const auto& [name, column] : kept_) {
    if (!column) fail(name, "");
  }
}

std::string EntryReader::cell_text(const std::optional<Place>& place) const {
  if (!place || place->column >= row_.cells.size()) return {};
  const auto text_of = [](const Cell& cell) {
    return cell.is_json && cell.text == "null" ? std::string() : std::string(trim(cell.text));
  };
  return place->field.empty() ? text_of(row_.cells[place->column]) : text_of(cell_at(place));
}

std::vector<std::string> EntryReader::labels() const {
  const std::string text = cell_text(label_);
  if (text.empty()) return {};
  std::vector<std::string> cells{text};
  if (cell_at(label_).is_json) cells = parse_json_array(text).value_or(cells);
  std::vector<std::string> labels;
  for (const auto& cell : cells) {
    const auto parts = layout_.label_separator.empty() ? std::vector<std::string_view>{cell}
                                                       : split(cell, layout_.label_separator);
    for (const std::string_view label : parts) {
      if (!trim_unicode(label).empty()) labels.emplace_back(trim_unicode(label));
    }
  }
  return labels;
}

std::optional<std::size_t> EntryReader::number_at(const std::optional<Place>& place,
                                                  std::string_view what, Entry& entry) const {
  const std::string cell = cell_text(place);
  if (cell.empty() || entry.fault) return std::nullopt;
  // pandas writes whole numbers so, in a column with gaps.
  const char* end = cell.data() + cell.size() - (cell.ends_with(".0") ? 2 : 0);
  std::size_t number = 0;
  if (const auto [stop, error] = std::from_chars(cell.data(), end, number);
      error != std::errc() || stop != end) {
    entry.fault =
        Fault::error(reason::bad_row, fmt::format("{}: row {}: the {} '{}' is not a whole number",
                                                  table_->name().string(), row_count_, what,
                                                  first_characters(cell, described_characters)));
  }
  return number;
}

bool EntryReader::next(Entry& entry) {
  if (!table_->next(row_)) {
    // A key of JSON Lines may first appear in any row, so only the end shows that one is missing.
    if (format_ == InputFormat::jsonl && known_columns_ > 0) require_columns();
    return false;
  }
  if (table_->columns().size() != known_columns_) find_columns();
  ++row_count_;
  entry = {};
  entry.url = cell_text(url_);
  entry.text = cell_text(text_);
  entry.html = cell_text(html_);
  entry.file = cell_text(file_);
  const bool is_table = format_ != InputFormat::list;
  if (!entry.file.empty())
    entry.path = is_table ? folder_ / entry.file : std::filesystem::path(entry.file);
  entry.labels = labels();
  entry.caption = cell_text(caption_);
  entry.fault = std::move(row_.fault);
  entry.was_denied = std::exchange(row_.was_denied, false);
  entry.form_index = number_at(form_index_, "form index", entry);
  if (name_ || id_) {
    // In a table of forms such a column may hold anything, so it spoils no row.
    Entry unused;
    entry.field = std::make_shared<const FieldKey>(cell_text(name_), cell_text(id_),
                                                   number_at(byte_offset_, "byte offset", unused));
  }
  if (is_table) entry.source = Source{table_->name().string(), row_count_};
  for (const auto& [name, column] : kept_) {
    const Cell cell = cell_at(column);
    entry.columns.push_back({name, cell.text, cell.is_json});
  }
  return true;
}

}  // namespace webkind
