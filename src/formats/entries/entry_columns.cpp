#include "formats/entries/entry_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include "base/utf8.h"
#include "formats/json/json.h"
#include "formats/tables/json_rows.h"
#include "formats/workbooks/corrections.h"
#include "web/addresses/url.h"
#include "web/html/page_of_texts.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr auto all_roles = std::to_array<std::string_view>(
    {"url", "text", "html", "file", "form_index", "label", "caption", "title", "description",
     "name", "id", "byte_offset"});
/// The field in which datatrove and Dolma keep a document's address.
constexpr const char* metadata_url = "metadata.url";

bool keeps_all(const EntryLayout& layout) {
  return layout.keep.size() == 1 && layout.keep[0] == "all";
}

/// Where the user has named the column that holds the item, one that happens to be called "text" is
/// not meant. For a text, though, an address is only a help.
bool reads_text(const EntryLayout& layout) {
  const auto is_named = [&](const char* role) { return layout.columns.contains(role); };
  const bool is_of_texts = layout.roles.inputs.front() == "text";
  const bool names_another =
      is_named("html") || is_named("file") || (is_named("url") && !is_of_texts);
  return is_named("text") || !names_another;
}

bool reads_role(const EntryLayout& layout, std::string_view role) {
  if (role == "html") return is_among(role, layout.roles.inputs);
  if (role == "text") return reads_text(layout);
  if (role == "label") return layout.needs_labels || layout.columns.contains("label");
  if (role == picked_column) return layout.needs_labels;
  if (role == "name" || role == "id" || role == "byte_offset")
    return is_among("name", layout.roles.others);
  return role == "url" || role == "file" || is_among(role, layout.roles.others);
}

bool reads_metadata_url(const EntryLayout& layout) {
  return !layout.columns.contains("url") && is_among("text", layout.roles.inputs);
}

bool is_null(const Cell& cell) { return cell.is_json && cell.text == "null"; }

bool shows_address(std::string_view text) {
  if (is_web_address(text)) return true;
  const auto url = parse_url(text);
  return !contains(text, " ") && std::holds_alternative<Url>(url) &&
         has_public_ending(std::get<Url>(url).host());
}

}  // namespace

const std::string& EntryLayout::column_name(const std::string& role) const {
  const auto renamed = columns.find(role);
  return renamed == columns.end() ? role : renamed->second;
}

std::vector<std::string> EntryLayout::input_columns() const {
  std::vector<std::string> names;
  names.reserve(roles.inputs.size());
  for (const auto& role : roles.inputs) {
    if (role != "text" || reads_text(*this)) names.push_back(column_name(role));
  }
  return names;
}

std::vector<std::string> EntryLayout::read_columns() const {
  if (keeps_all(*this)) return {};
  std::vector<std::string> names = keep;
  for (const std::string_view role : all_roles) {
    if (reads_role(*this, role)) names.push_back(column_name(std::string(role)));
  }
  if (reads_metadata_url(*this)) names.emplace_back(metadata_url);
  if (needs_labels) names.emplace_back(picked_column);
  return names;
}

void EntryLayout::require_known_roles() const {
  for (const auto& [role, name] : columns) {
    if (is_among(role, all_roles)) continue;
    throw UsageError(fmt::format(
        "unknown role '{}'; the roles are url, text, html, file, form_index, label and caption, "
        "for sites title and description, and for fields name, id and byte_offset",
        role));
  }
}

EntryColumns::EntryColumns(std::filesystem::path file, EntryLayout layout)
    : file_name_(std::move(file)),
      layout_(std::move(layout)),
      reads_labels_(reads_role(layout_, "label")) {
  find_kept();
}

std::vector<std::size_t> EntryColumns::columns_named(std::string_view name) const {
  std::vector<std::size_t> found;
  if (layout_.format != InputFormat::jsonl) {
    if (const auto column = find_column(names_, name, file_name_)) found.push_back(*column);
    return found;
  }
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (is_same_column(names_[i], name))
      found.insert(names_[i] == name ? found.begin() : found.end(), i);
  }
  return found;
}

EntryColumns::Locations EntryColumns::locate(const std::string& name) const {
  Locations locations;
  for (const std::size_t column : columns_named(name)) locations.push_back({column});
  const std::size_t dot = name.find('.');
  if (dot == npos || (!locations.empty() && layout_.format != InputFormat::jsonl)) return locations;
  for (const std::size_t column : columns_named(name.substr(0, dot)))
    locations.push_back({column, json_pointer_of(name.substr(dot + 1))});
  return locations;
}

EntryColumns::Locations EntryColumns::locate_role(const std::string& role) const {
  return reads_role(layout_, role) ? locate(layout_.column_name(role)) : Locations();
}

void EntryColumns::find_in(const std::vector<std::string>& names) {
  if (names.size() == names_.size()) return;
  names_.insert(names_.end(), names.begin() + std::ssize(names_), names.end());
  url_ = locate_role("url");
  if (reads_metadata_url(layout_)) metadata_url_ = locate(metadata_url);
  file_ = locate_role("file");
  html_ = locate_role("html");
  text_ = locate_role("text");
  form_index_ = locate_role("form_index");
  label_ = locate_role("label");
  picked_ = locate_role(picked_column);
  caption_ = locate_role("caption");
  title_ = locate_role("title");
  description_ = locate_role("description");
  if (!form_index_.empty() || layout_.roles.inputs.front() == "file") {
    name_ = locate_role("name");
    id_ = locate_role("id");
    byte_offset_ = locate_role("byte_offset");
  }
  find_kept();
  count_readers();
}

void EntryColumns::count_readers() {
  // Corrections of labels may stand in any column.
  readers_.assign(names_.size(), reads_labels_ ? 1 : 0);
  const auto count = [&](const Locations& locations) {
    for (const Location& location : locations) ++readers_[location.column];
  };
  for (const Locations* locations :
       {&url_, &metadata_url_, &text_, &html_, &file_, &form_index_, &label_, &caption_, &title_,
        &description_, &name_, &id_, &byte_offset_, &picked_})
    count(*locations);
  for (const auto& [name, locations] : kept_) count(locations);
}

void EntryColumns::find_kept() {
  kept_.clear();
  if (!keeps_all(layout_)) {
    for (const auto& name : layout_.keep) {
      const Locations found = locate(name);
      const bool is_column = !found.empty() && found.front().field.empty();
      kept_.emplace_back(is_column ? names_[found.front().column] : name, found);
    }
    return;
  }
  // A name that comes again gets a number, so that no cell hides another.
  std::set<std::string> taken(names_.begin(), names_.end());
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    const std::string& header = names_[i];
    std::string name = header;
    if (uses[header]++ > 0) {
      for (std::size_t number = uses[header]; !taken.insert(name).second; ++number)
        name = fmt::format("{}_{}", header, number);
    }
    kept_.emplace_back(std::move(name), Locations{{i}});
  }
}

std::string EntryColumns::what_is_missing() const {
  const auto no_column = [&](const std::string& missing, std::string_view advice) {
    return fmt::format("no column is named '{}' (there are: {}){}", missing, join(names_, ", "),
                       advice.empty() ? did_you_mean(missing, names_) : advice);
  };
  const auto exists = [&](const std::string& name) { return !locate(name).empty(); };
  if (const auto inputs = layout_.input_columns(); std::ranges::none_of(inputs, exists))
    return no_column(join(inputs, "' or '"), advice_on_columns(inputs, names_));
  if (layout_.needs_labels && label_.empty() && layout_.format == InputFormat::list)
    return with_options("no __label__ in the first line; for a table, give `input.format`");
  if (layout_.needs_labels && label_.empty() && find_label_columns(names_).empty()) {
    return no_column(layout_.column_name("label"),
                     with_options("; say which one to use with `columns` label=NAME"));
  }
  for (const auto& [role, name] : layout_.columns) {
    // Labels that are only looked for need not be there.
    if (!exists(name) && !(role == "label" && name == role)) return no_column(name, "");
  }
  for (const auto& [name, locations] : kept_) {
    if (locations.empty()) return no_column(name, "");
  }
  return {};
}

void EntryColumns::require_all() const {
  if (const std::string missing = what_is_missing(); !missing.empty()) fail_in(file_name_, missing);
}

bool EntryColumns::is_settled() const {
  const bool are_kept_columns_fixed =
      layout_.format != InputFormat::jsonl ||
      (!keeps_all(layout_) && std::ranges::equal(kept_ | std::views::keys, layout_.keep));
  return are_kept_columns_fixed && what_is_missing().empty();
}

bool EntryColumns::is_bare_list() const {
  const std::string& role = layout_.roles.inputs.front();
  const Locations& locations = role == "url" ? url_ : text_;
  return layout_.format == InputFormat::list && (role == "url" || role == "text") &&
         readers_ == std::vector<std::size_t>{1} && !locations.empty() &&
         locations.front().field.empty();
}

bool EntryColumns::has_field(const std::string& role, const Row& row) const {
  const Locations& of_content = role == "html" ? html_ : text_;
  const Locations& locations = role == "url" ? url_ : of_content;
  return !locations.empty() &&
         (locations.front().field.empty() || !cell_at(locations, row).text.empty());
}

Cell EntryColumns::cell_at(const Locations& locations, const Row& row) {
  for (const auto& [column, field] : locations) {
    if (column >= row.cells.size()) continue;
    Cell cell = field.empty() ? row.cells[column] : json_field(row.cells[column].text, field);
    if (!cell.text.empty()) return cell;
  }
  return {};
}

std::string EntryColumns::text_at(const Locations& locations, const Row& row) {
  if (locations.empty()) return {};
  Cell cell = cell_at(locations, row);
  const std::string_view text = is_null(cell) ? std::string_view() : trim(cell.text);
  return text.size() == cell.text.size() ? std::move(cell.text) : std::string(text);
}

std::string EntryColumns::take_text_at(const Locations& locations, Row& row) const {
  if (locations.empty()) return {};
  const auto& [column, field] = locations.front();
  if (!field.empty() || readers_[column] > 1 || column >= row.cells.size())
    return text_at(locations, row);
  Cell& cell = row.cells[column];
  const bool is_as_wanted =
      !cell.is_json && !cell.text.empty() && trim(cell.text).size() == cell.text.size();
  return is_as_wanted ? std::move(cell.text) : text_at(locations, row);
}

// An address that is typed over a link leaves the old link behind, so what the cell shows counts.
std::string EntryColumns::url_of(Row& row) const {
  std::string shown = take_text_at(url_, row);
  if (url_.empty()) return shown;
  const auto link = std::ranges::find(row.links, url_.front().column, &CellLink::column);
  const bool is_caption = link != row.links.end() && !shows_address(shown) &&
                          !starts_ignoring_case(link->target, "mailto:") &&
                          shows_address(link->target);
  if (is_caption) shown = link->target;
  return shown;
}

std::vector<std::string> EntryColumns::labels_of(const Row& row) const {
  if (!reads_labels_) return {};
  std::string_view correction;
  for (const LabelColumns& pair : find_label_columns(names_)) {
    if (const auto typed = pair.correction_in(row.cells); !typed.empty()) correction = typed;
  }
  const std::string text = correction.empty() ? text_at(label_, row) : std::string(correction);
  if (text.empty()) return {};
  std::vector<std::string> cells{text};
  if (correction.empty() && cell_at(label_, row).is_json)
    cells = parse_json_array(text).value_or(cells);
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

std::optional<std::size_t> EntryColumns::number_in(const std::string& cell, std::string_view what,
                                                   Entry& entry) const {
  constexpr std::size_t described_characters = 200;
  if (cell.empty() || entry.fault) return std::nullopt;
  // pandas writes whole numbers so, in a column with gaps.
  const char* end = cell.data() + cell.size() - (cell.ends_with(".0") ? 2 : 0);
  std::size_t number = 0;
  if (const auto [stop, error] = std::from_chars(cell.data(), end, number);
      error != std::errc() || stop != end) {
    entry.fault =
        Fault::error(reason::bad_row, fmt::format("{}: row {}: the {} '{}' is not a whole number",
                                                  file_name_.string(), rows_, what,
                                                  first_characters(cell, described_characters)));
  }
  return number;
}

Entry EntryColumns::entry_of(Row& row) {
  ++rows_;
  Entry entry{.url = url_of(row),
              .text = take_text_at(text_, row),
              .file = text_at(file_, row),
              .labels = labels_of(row),
              .caption = text_at(caption_, row),
              .fault = std::exchange(row.fault, std::nullopt),
              .was_denied = std::exchange(row.was_denied, false),
              .html = take_text_at(html_, row),
              .is_random_pick = text_at(picked_, row) == picked_at_random};
  // Without a column of texts these are notes on a site, and not what a scraper took from its page.
  if (!text_.empty() && entry.html.empty() && entry.file.empty()) {
    const std::string title = text_at(title_, row);
    const std::string description = text_at(description_, row);
    if (!title.empty() || !description.empty())
      entry.html = page_of_texts(title, description, std::exchange(entry.text, {}));
  }
  const bool has_document = !entry.text.empty() || !entry.html.empty();
  if (entry.url.empty() && has_document) entry.url = text_at(metadata_url_, row);
  // A few lost characters spoil an address or a label, but not a document.
  if (std::exchange(row.has_bad_bytes, false) && has_document && !layout_.needs_labels &&
      is_among("text", layout_.roles.inputs)) {
    entry.fault.reset();
    entry.warnings.has_bad_bytes = true;
  }
  if (!entry.file.empty()) {
    entry.path = layout_.format == InputFormat::list ? std::filesystem::path(entry.file)
                                                     : file_name_.parent_path() / entry.file;
  }
  entry.form_index = number_in(text_at(form_index_, row), "form index", entry);
  if (!name_.empty() || !id_.empty()) {
    // In a table of forms such a column may hold anything, so it spoils no row.
    Entry unused;
    entry.field = std::make_shared<const FieldKey>(
        text_at(name_, row), text_at(id_, row),
        number_in(text_at(byte_offset_, row), "byte offset", unused));
  }
  for (const auto& [name, locations] : kept_) {
    Cell cell = cell_at(locations, row);
    entry.columns.push_back({name, std::move(cell.text), cell.is_json});
  }
  return entry;
}

}  // namespace webkind
