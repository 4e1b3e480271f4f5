#include "formats/table_formats.h"

#include <algorithm>

#include "base/strings.h"
#include "formats/delimited_table.h"
#include "formats/folder_walk.h"
#include "formats/json.h"
#include "formats/json_table.h"
#include "formats/parquet_table.h"
#include "formats/squid_log.h"
#include "formats/workbook.h"

namespace webkind {
namespace {

constexpr std::string_view fasttext_prefix = "__label__";

class List final : public LineTable {
 public:
  List(std::unique_ptr<LineReader> lines, const std::string& column) : LineTable(std::move(lines)) {
    add_column(column);
  }

 private:
  std::string parse(Line& line, Row& row) override {
    row.cells.push_back({std::string(trim(line.text))});
    return {};
  }
};

/// fastText takes every word with the prefix for a label, wherever in the line it stands.
class FastTextLines final : public LineTable {
 public:
  FastTextLines(std::unique_ptr<LineReader> lines, const std::string& column)
      : LineTable(std::move(lines)) {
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
        // Labels are often written with commas between them.
        labels.emplace_back(
            word.substr(0, word.find_last_not_of(",;") + 1).substr(fasttext_prefix.size()));
      } else {
        words.emplace_back(word);
      }
    }
    row.cells = {{join(words, " ")}, {json_array(labels), true}};
    return {};
  }
};

/// Tells the format of a list by its first line.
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

}  // namespace

InputFormat format_of(const std::filesystem::path& path) {
  const std::string extension = content_extension(path);
  if (extension == ".xlsx" || extension == ".xlsm") return InputFormat::xlsx;
  if (extension == ".parquet") return InputFormat::parquet;
  if (extension == ".csv") return InputFormat::csv;
  if (extension == ".tsv" || extension == ".tab") return InputFormat::tsv;
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") {
    return InputFormat::jsonl;
  }
  return InputFormat::list;
}

std::unique_ptr<Table> open_table(const std::filesystem::path& path, const TableLayout& layout) {
  const std::vector<std::string>& expected_columns = layout.expected_columns;
  const std::string& line_column = expected_columns.front();
  InputFormat format = layout.format;
  if (format == InputFormat::warc || has_archive_extension(path))
    fail_in(path, "an archive holds pages; give it to page or forms, without tables beside it");
  if (format == InputFormat::parquet) return open_parquet_table(path, layout.read_columns);
  if (format == InputFormat::xlsx) return open_workbook(path, layout.sheet, expected_columns);
  auto lines = std::make_unique<LineReader>(path, layout.encoding);
  if (format == InputFormat::jsonl)
    return open_json_table(std::move(lines), content_extension(path) == ".json", line_column);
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
