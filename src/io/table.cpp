#include "io/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "io/delimited_table.h"
#include "io/folder_walk.h"
#include "io/json.h"
#include "io/json_table.h"
#include "io/squid_log.h"

namespace webkind {
namespace {

constexpr std::string_view fasttext_prefix = "__label__";

class List final : public Table {
 public:
  List(std::unique_ptr<LineReader> lines, const std::string& column) : Table(std::move(lines)) {
    add_column(column);
  }

 private:
  std::string parse(Line& line, Row& row) override {
    row.cells.push_back({std::string(trim(line.text))});
    return {};
  }
};

/// fastText takes every word with the prefix for a label, wherever in the line it stands.
class FastTextLines final : public Table {
 public:
  FastTextLines(std::unique_ptr<LineReader> lines, const std::string& column)
      : Table(std::move(lines)) {
    add_column(column);
    add_column("label");
  }

 private:
  std::string parse(Line& line, Row& row) override {
    std::ranges::replace(line.text, '\t', ' ');
    std::vector<std::string> words;
    std::vector<std::string> labels;
    for (const auto word : split(line.text, " ")) {
      if (word.starts_with(fasttext_prefix)) {
        labels.emplace_back(word.substr(fasttext_prefix.size()));
      } else {
        words.emplace_back(word);
      }
    }
    row.cells = {{join(words, " ")}, {json_array(labels), true}};
    return {};
  }
};

/// An empty line, or the fence around a table that was copied out of Markdown.
bool holds_nothing(std::string_view line) {
  line = trim(line);
  return line.empty() || (line.starts_with("```") && std::ranges::all_of(line.substr(3), is_lower));
}

/// What the first line of a list shows it to be.
InputFormat format_of_list(LineReader& lines) {
  for (Line line; lines.next(line);) {
    if (holds_nothing(line.text)) continue;
    const InputFormat format =
        contains(line.text, fasttext_prefix) ? InputFormat::fasttext : InputFormat::list;
    const bool is_log = is_squid_log_line(line.text);
    lines.put_back(std::move(line));
    return is_log ? InputFormat::squid : format;
  }
  return InputFormat::list;
}

bool is_blank(const Cell& cell) { return trim(cell.text).empty(); }

}  // namespace

bool Table::next(Row& row) {
  while (lines_->next(line_)) {
    row.cells.clear();
    row.fault.reset();
    const auto fail = [&, number = line_.number](std::string_view code, std::string_view cause) {
      row.fault =
          Fault::error(code, fmt::format("{}: line {}: {}", name().string(), number, cause));
    };
    if (line_.is_too_long) {
      fail(reason::too_large, fmt::format("longer than {} MiB", limits::row_bytes >> 20U));
      return true;
    }
    if (holds_nothing(line_.text)) continue;
    if (const auto cause = parse(line_, row); !cause.empty()) fail(reason::bad_row, cause);
    for (Cell& cell : row.cells) {
      if (is_utf8(cell.text)) continue;
      cell.text = to_utf8(cell.text);
      fail(reason::bad_row, "not UTF-8; save the file as UTF-8");
    }
    if (row.fault || !std::ranges::all_of(row.cells, is_blank)) return true;
  }
  return false;
}

bool is_same_column(std::string_view a, std::string_view b) {
  const auto plain = [](char c) { return c == ' ' || c == '-' ? '_' : to_lower(c); };
  return std::ranges::equal(trim(a), trim(b), {}, plain, plain);
}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  for (const bool must_be_exact : {true, false}) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (must_be_exact ? columns_[i] != name : !is_same_column(columns_[i], name)) {
        continue;
      }
      if (found) fail_in(this->name(), fmt::format("two columns are named '{}'", name));
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::size_t Table::add_column(std::string name) {
  if (columns_.size() == limits::columns) {
    fail_in(this->name(), fmt::format("more than {} columns", limits::columns));
  }
  columns_.push_back(std::move(name));
  return columns_.size() - 1;
}

InputFormat format_of(const std::filesystem::path& path) {
  const std::string extension = content_extension(path);
  if (extension == ".csv") return InputFormat::csv;
  if (extension == ".tsv" || extension == ".tab") return InputFormat::tsv;
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") {
    return InputFormat::jsonl;
  }
  return InputFormat::list;
}

std::unique_ptr<Table> open_table(const std::filesystem::path& path, InputFormat format,
                                  const std::vector<std::string>& expected_columns,
                                  const std::string& line_column) {
  if (format == InputFormat::warc || has_archive_extension(path))
    fail_in(path, "an archive holds pages; give it to page or forms, without tables beside it");
  auto lines = std::make_unique<LineReader>(path);
  if (format == InputFormat::jsonl) return open_json_table(std::move(lines));
  if (format == InputFormat::csv || format == InputFormat::tsv) {
    const char usual_separator = format == InputFormat::csv ? ',' : '\t';
    return open_delimited_table(std::move(lines), usual_separator, expected_columns);
  }
  if (format == InputFormat::list) format = format_of_list(*lines);
  // As texts, the lines of a log are just lines.
  if (format == InputFormat::squid && !is_among("text", expected_columns))
    return open_squid_log(std::move(lines), line_column);
  if (format == InputFormat::fasttext) {
    return std::make_unique<FastTextLines>(std::move(lines), line_column);
  }
  return std::make_unique<List>(std::move(lines), line_column);
}

}  // namespace webkind
