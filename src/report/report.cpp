#include "report/report.h"

#include <fmt/format.h>

#include "annotate/shard_files.h"
#include "base/draft_file.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "formats/entries/table_formats.h"
#include "formats/json/json.h"
#include "formats/json/json_edits.h"
#include "formats/streams/folder_walk.h"
#include "formats/streams/line_reader.h"
#include "formats/tables/json_rows.h"
#include "report/digest.h"
#include "store/store.h"

namespace webkind {
namespace {

constexpr std::string_view skeleton =
#include "report/page.html.inc"
    ;
constexpr std::string_view style =
#include "report/page.css.inc"
    ;
constexpr std::string_view script =
#include "report/widgets.js.inc"
// The scripts are joined in this order.
#include "report/traffic.js.inc"
// This one builds the page from the two above.
#include "report/page.js.inc"
    ;

/// Each row of an annotated shard has a record, which lacks only its input.
void read_shard(const std::filesystem::path& path, Digest& digest) {
  const auto table = open_table(path, {.format = format_of(path),
                                       .expected_columns = {"webkind"},
                                       .read_columns = {"webkind", "url", "id", "metadata"}});
  for (Row row; table->next(row);) {
    const auto text_in = [&](const char* name) {
      const auto column = table->find_column(name);
      return column && *column < row.cells.size() && row.cells[*column].text != "null"
                 ? row.cells[*column].text
                 : "";
    };
    std::string input = text_in("url");
    if (input.empty()) input = json_field(text_in("metadata"), "/url").text;
    const std::string record = text_in("webkind");
    if (!record.starts_with('{') ||
        !digest.add(
            with_member(record, "input", json_string(input.empty() ? text_in("id") : input))))
      fail_in(path, "a row has no record; is it from annotate?");
  }
}

void read_results(const std::filesystem::path& path, Digest& digest) {
  if (is_folder(path) || shard_type_of(path) == ShardType::parquet) {
    for (const auto& shard : shards_among({path}, {})) read_shard(shard, digest);
    return;
  }
  if (is_store(path)) {
    Store(path, false).for_each_record([&](std::string_view json) {
      if (!digest.add(json)) fail_in(path, "a record in the store is damaged");
    });
    return;
  }
  LineReader lines(path);
  for (Line line; lines.next(line);) {
    if (!trim(line.text).empty() && !digest.add(line.text))
      fail_in(lines.name(), fmt::format("line {} is not a record or an evaluation; ", line.number) +
                                with_options("write them with `format` jsonl"));
  }
}

/// JSON has an opening angle bracket only in strings. Escaped, nothing there can end its element.
std::string for_script_element(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char c : json)
    safe += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return safe;
}

}  // namespace

void write_html_report(const std::vector<std::filesystem::path>& results,
                       const std::filesystem::path& output, const ReportOptions& options) {
  DraftFile draft(output, results);
  Digest digest(options);
  std::vector<std::string> names;
  for (const auto& path : results) {
    read_results(path, digest);
    names.push_back((path.has_filename() ? path : path.parent_path()).filename());
  }
  if (digest.is_empty() && draft.would_overwrite())
    fail_in(output, "left as it was, because the input is empty");
  draft.append(fmt::format(fmt::runtime(skeleton), fmt::arg("style", style),
                           fmt::arg("script", script),
                           fmt::arg("data", for_script_element(digest.json(join(names, ", "))))));
  draft.publish();
}

}  // namespace webkind
