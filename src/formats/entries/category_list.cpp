#include "formats/entries/category_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/entries/table_formats.h"
#include "formats/tables/delimited_table.h"
#include "formats/tables/line_table.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// People head the column of names with any of these.
std::vector<std::string> name_columns() {
  return {"label", "category", "name", "labels", "categories"};
}

void add(Category category, const std::filesystem::path& path, std::vector<Category>& categories) {
  if (categories.size() == limits::labels)
    fail_in(path, fmt::format("it has more than the limit of {} categories", limits::labels));
  categories.push_back(std::move(category));
}

bool is_header(std::string_view line) {
  std::string cells(line);
  std::ranges::replace_if(cells, [](char c) { return contains(";\t|\"", {&c, 1}); }, ',');
  return std::ranges::any_of(split(cells, ","), [](std::string_view cell) {
    return std::ranges::any_of(name_columns(),
                               [&](const auto& name) { return is_same_column(cell, name); });
  });
}

/// A spreadsheet quotes a name that has a comma, and may pad a row with empty cells.
std::string name_in(const Line& line, const std::filesystem::path& path) {
  if (!is_utf8(line.text)) fail_in(path, fmt::format("line {} is {}", line.number, not_utf8()));
  std::string_view name = trim_unicode(line.text);
  name = name.substr(0, name.find_last_not_of(",;\t") + 1);
  if (name.size() > 1 && name.starts_with('"') && name.find('"', 1) == name.size() - 1)
    return std::string(name.substr(1, name.size() - 2));
  if (name.find_first_of(format_of(path) == InputFormat::csv ? ",;\t" : "\t") != std::string::npos)
    fail_in(path, fmt::format("line {} has several cells, and no header names them; put "
                              "'label,description' above it, or quote the name",
                              line.number));
  return std::string(name);
}

std::vector<Category> read_table(Table& table) {
  std::optional<std::size_t> names;
  std::vector<Category> categories;
  for (Row row; table.next(row);) {
    if (row.fault) throw Error(row.fault->message);
    const auto cell = [&](std::optional<std::size_t> column) {
      if (!column || *column >= row.cells.size()) return std::string();
      const auto& [text, is_json] = row.cells[*column];
      return is_json && text == "null" ? std::string() : std::string(trim_unicode(text));
    };
    for (const std::string& column : name_columns())
      names = names ? names : table.find_column(column);
    if (!names) fail_in(table.name(), "no column is named 'label'");
    add({cell(names), cell(table.find_column("description")), cell(table.find_column("parent")),
         cell(table.find_column("id"))},
        table.name(), categories);
  }
  return categories;
}

}  // namespace

std::vector<Category> read_categories(const std::filesystem::path& path,
                                      const std::string& encoding) {
  const InputFormat format = format_of(path);
  if (!is_among(format, std::array{InputFormat::list, InputFormat::csv, InputFormat::tsv}))
    return read_table(*open_table(path, {format, name_columns(), encoding}));

  // The file may be a pipe, so its lines are read once and then put back.
  auto reader = std::make_unique<LineReader>(path, encoding);
  std::vector<Line> lines;
  for (Line line; lines.size() < limits::lines_above_header && reader->next(line);)
    lines.push_back(std::exchange(line, {}));
  const bool is_table = std::ranges::any_of(lines, is_header, &Line::text);
  for (Line& line : lines | std::views::reverse) reader->put_back(std::move(line));
  if (is_table) return read_table(*open_delimited_table(std::move(reader), ',', name_columns()));

  std::vector<Category> categories;
  for (Line line; reader->next(line);) {
    if (!holds_nothing(line.text) && !line.text.starts_with("# "))
      add({name_in(line, path)}, path, categories);
  }
  return categories;
}

}  // namespace webkind
