#include "annotate/shard_lines.h"

#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/json/json.h"
#include "formats/tables/json_rows.h"

namespace webkind {
namespace {

/// In JSON Lines a first row may be an array too, though a bad row, and then it ends on its line.
bool is_one_array(LineReader& lines) {
  std::string_view start = lines.peek();
  if (start.starts_with(utf8_bom)) start.remove_prefix(utf8_bom.size());
  start = trim(start);
  const std::string_view first_line = trim(start.substr(0, start.find_first_of("\r\n")));
  return start.starts_with('[') && (first_line == start || !first_line.ends_with(']'));
}

void keep_overflow(std::string_view bytes, Line& line, std::shared_ptr<TemporaryFile>& spilled) {
  if (!spilled && line.text.size() + bytes.size() > limits::kept_row_bytes) {
    spilled = std::make_shared<TemporaryFile>();
    spilled->append(std::exchange(line.text, {}));
  }
  if (spilled) {
    spilled->append(bytes);
  } else {
    line.text += bytes;
  }
}

}  // namespace

ShardLines::ShardLines(const std::filesystem::path& path, const std::string& encoding)
    : lines_(path, encoding) {
  if (lines_.peek().starts_with("WARC/") || lines_.peek().starts_with("PAR1"))
    fail_in(lines_.name(),
            "it is not JSON Lines; give an archive or Parquet by its own extension, and a piped "
            "archive by a link to /dev/stdin that has one");
  if (is_one_array(lines_))
    fail_in(lines_.name(), "it is one JSON array; make JSON Lines of it, as with jq -c '.[]'");
}

ShardLineBatch ShardLines::next() {
  constexpr std::size_t batch_rows = 64;
  ShardLineBatch batch;
  has_ended_ =
      has_ended_ || !batch.read(lines_, batch_rows, [&](Line& line, std::string_view bytes) {
        keep_overflow(bytes, line, batch.spilled);
      });
  if (batch.spilled) batch.bytes += limits::kept_row_bytes;
  return batch;
}

std::optional<std::string> stand_in_for(std::string_view line) {
  auto repaired = is_utf8(line) ? std::nullopt : std::optional(to_utf8(line));
  if (repaired) line = *repaired;
  if (is_json_object(line)) return repaired;
  return "{\"raw\":" + json_string(line) + '}';
}

}  // namespace webkind
