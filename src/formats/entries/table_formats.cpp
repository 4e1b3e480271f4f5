#include "formats/entries/table_formats.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/files.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/json/json.h"
#include "formats/streams/folder_walk.h"
#include "formats/tables/delimited_table.h"
#include "formats/tables/json_table.h"
#include "formats/tables/line_table.h"
#include "formats/tables/parquet_table.h"
#include "formats/tables/request_log.h"
#include "formats/workbooks/sheet_reader.h"

namespace webkind {
namespace {

constexpr std::string_view fasttext_prefix = "__label__";

class List final : public LineTable {
 public:
  List(std::unique_ptr<LineReader> lines, const std::string& column, bool holds_addresses)
      : LineTable(std::move(lines)), holds_addresses_(holds_addresses) {
    add_column(column);
  }

 private:
  static std::string parse_item(std::string_view line, bool holds_addresses, Row& row) {
    const std::string_view item = trim(line);
    // A stray line of a log gives its address alone, since the rest of it names a person.
    auto requested = holds_addresses && contains(item, " ") ? requested_url(item) : std::nullopt;
    row.cells.push_back({requested ? std::move(*requested) : std::string(item)});
    return {};
  }

  std::string parse(Line& line, Row& row) override {
    return parse_item(line.text, holds_addresses_, row);
  }

  [[nodiscard]] LineParser line_parser() const override {
    return [holds_addresses = holds_addresses_](std::string_view line, Row& row, auto& /*names*/) {
      return parse_item(line, holds_addresses, row);
    };
  }

  bool holds_addresses_;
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

bool starts_html(std::string_view line) {
  return starts_ignoring_case(line, "<html") || starts_ignoring_case(line, "<!doctype html");
}

/// Tells a log by its first lines, since it may open with notices or with half a line. A pipe's
/// writer is waited for only after a notice, which is words with a colon among them. Notices alone
/// make a log where the lines would be URLs, but the name of a file may look like one.
bool is_log(LineReader& lines, bool holds_urls) {
  constexpr std::size_t most_lines = 1000;
  constexpr std::size_t enough_evidence = 20;
  std::vector<Line> seen;
  std::size_t bytes = 0;
  std::size_t requests = 0;
  std::size_t addresses = 0;
  std::size_t notices = 0;
  for (Line line; lines.next(line);) {
    const std::string& text = seen.emplace_back(std::exchange(line, {})).text;
    const bool is_request = requested_url(text).has_value();
    requests += is_request ? 1 : 0;
    addresses += holds_nothing(text) || contains(trim(text), " ") ? 0 : 1;
    bytes += text.size();
    const bool is_notice = requests + addresses == 0 && contains(text, ": ");
    notices += is_notice ? 1 : 0;
    if (seen.size() == most_lines || bytes > limits::mebibyte ||
        requests + addresses == enough_evidence || !(is_notice || lines.is_ready()))
      break;
  }
  for (Line& line : std::views::reverse(seen)) lines.put_back(std::move(line));
  return requests > 0 ? requests >= addresses : holds_urls && addresses == 0 && notices > 0;
}

InputFormat format_of_list(LineReader& lines, std::string_view line_column) {
  const bool holds_addresses = line_column != "text";
  for (Line line; lines.next(line);) {
    if (holds_nothing(line.text)) continue;
    if (holds_addresses && starts_html(trim(line.text)))
      fail_in(lines.name(), "it is an HTML page, not a list or a log");
    const bool has_labels = contains(line.text, fasttext_prefix);
    lines.put_back(std::move(line));
    if (holds_addresses && !has_labels && is_log(lines, line_column != "file"))
      return InputFormat::squid;
    return has_labels ? InputFormat::fasttext : InputFormat::list;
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
  if (format == InputFormat::xlsx)
    return open_sheet(ZipArchive(path), layout.sheet, expected_columns, layout.read_columns);
  auto lines = std::make_unique<LineReader>(path, layout.encoding);
  if (format == InputFormat::jsonl)
    return open_json_table(std::move(lines), content_extension(path) == ".json", line_column,
                           layout.read_columns);
  if (format == InputFormat::csv || format == InputFormat::tsv) {
    const char usual_separator = format == InputFormat::csv ? ',' : '\t';
    return open_delimited_table(std::move(lines), usual_separator, expected_columns);
  }
  // As texts, the lines of a log are just lines.
  const bool holds_addresses = line_column != "text";
  if (format == InputFormat::list) format = format_of_list(*lines, line_column);
  if (format == InputFormat::squid && holds_addresses)
    return open_request_log(std::move(lines), line_column);
  if (format == InputFormat::fasttext) {
    return std::make_unique<FastTextLines>(std::move(lines), line_column);
  }
  return std::make_unique<List>(std::move(lines), line_column, holds_addresses);
}

}  // namespace webkind
