#include "annotate/shard_reader.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <set>

#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/json.h"
#include "formats/json_table.h"
#include "formats/python_json.h"
#include "run/wacz_items.h"
#include "tasks/item_kind.h"

namespace webkind {
namespace {

using Columns = std::map<std::string, std::string>;
using Path = std::filesystem::path;

constexpr std::size_t batch_rows = 64;
constexpr std::size_t batch_bytes = 512 * limits::kibibyte;

/// Makes a row's item. `field` gives the string in the field of a name, and nothing where the row
/// has none.
template <class Field>
Item item_of(const Columns& columns, Field field) {
  const auto of_role = [&](const char* role) {
    return field(columns.contains(role) ? columns.at(role) : role);
  };
  Item item{.url = of_role("url").value_or("")};
  // These are where datatrove and Dolma keep the address.
  if (item.url.empty() && !columns.contains("url")) item.url = field("metadata.url").value_or("");
  auto text =
      columns.contains("html") && !columns.contains("text") ? std::nullopt : of_role("text");
  auto html = text && !text->empty() ? std::nullopt : of_role("html");
  if (html && !html->empty()) {
    item.content = html_content(std::move(*html));
  } else {
    item.content = PlainText{std::move(text).value_or("")};
    if (trim(item.text()).empty()) item.fault = Fault::empty(reason::blank);
  }
  return item;
}

/// `has` says whether the shard has a field of a name.
template <class Has>
void require_fields(const Path& path, const Columns& columns, Has has) {
  for (const auto& [role, name] : columns) {
    if (!has(name)) fail_in(path, "no field is named '" + name + "'");
  }
  if (!columns.contains("text") && !columns.contains("html") && !has("text") && !has("html"))
    fail_in(
        path,
        with_options(
            "no field is named 'text' or 'html'; say which one to use with `columns` text=NAME"));
}

/// The object lasts until this thread parses the next.
simdjson::simdjson_result<simdjson::dom::object> parse(const std::string& line) {
  thread_local simdjson::dom::parser parser;
  auto object = parser.parse(line).get_object();
  return object.error() == simdjson::SUCCESS
             ? object
             : parser.parse(standard_json(to_utf8(line))).get_object();
}

class JsonShard final : public ShardReader {
 public:
  JsonShard(const Path& path, Columns columns)
      : lines_(path), size_(FileStamp::of(path).size), columns_(std::move(columns)) {}

  std::function<ShardRows()> next() override {
    std::vector<Line> lines;
    std::size_t bytes = 0;
    for (Line line; lines.size() < batch_rows && bytes < batch_bytes && lines_.next(line);) {
      if (line.is_too_long)
        fail_in(lines_.name(), fmt::format("line {} is longer than 16 MiB", line.number));
      bytes += line.text.size();
      if (!trim(line.text).empty()) lines.push_back(std::move(line));
    }
    if (!is_checked_) check(lines);
    if (lines.empty()) return {};
    return [columns = columns_, lines = std::move(lines)]() mutable {
      ShardRows rows;
      for (Line& line : lines) add_row(columns, line, rows);
      return rows;
    };
  }

  [[nodiscard]] double fraction_read() const override {
    return static_cast<double>(lines_.stream().position()) / static_cast<double>(size_ + 1);
  }

 private:
  static simdjson::simdjson_result<simdjson::dom::element> field_in(simdjson::dom::object object,
                                                                    const std::string& name) {
    auto value = object.at_key_case_insensitive(name);
    return value.error() == simdjson::SUCCESS ? value : object.at_pointer(json_pointer_of(name));
  }

  static void add_row(const Columns& columns, Line& line, ShardRows& rows) {
    simdjson::dom::object object;
    if (const auto code = parse(line.text).get(object); code != simdjson::SUCCESS) {
      rows.items.push_back(
          {.fault = Fault::error(reason::bad_row,
                                 fmt::format("line {}: not one JSON object: {}", line.number,
                                             simdjson::error_message(code)))});
      rows.objects.push_back(object_of_line(std::move(line.text)));
      return;
    }
    rows.items.push_back(
        item_of(columns, [&](const std::string& name) -> std::optional<std::string> {
          std::string_view text;
          return field_in(object, name).get(text) == simdjson::SUCCESS
                     ? std::optional<std::string>(text)
                     : std::nullopt;
        }));
    const bool has_bad_bytes = rows.items.back().warnings.has_bad_bytes = !is_utf8(line.text);
    rows.objects.push_back(has_bad_bytes ? to_utf8(line.text) : std::move(line.text));
  }

  /// A field may be missing from some rows, so the check waits until it has seen a few.
  void check(const std::vector<Line>& lines) {
    for (const Line& line : lines) {
      simdjson::dom::object object;
      if (parse(line.text).get(object) != simdjson::SUCCESS) continue;
      for (const std::string name : {"text", "html"}) {
        if (field_in(object, name).error() == simdjson::SUCCESS) seen_.insert(name);
      }
      for (const auto& [role, name] : columns_) {
        if (field_in(object, name).error() == simdjson::SUCCESS) seen_.insert(name);
      }
    }
    rows_checked_ += lines.size();
    is_checked_ = lines.empty() || rows_checked_ >= batch_rows;
    if (is_checked_ && rows_checked_ > 0)
      require_fields(lines_.name(), columns_,
                     [&](const std::string& name) { return seen_.contains(name); });
  }

  LineReader lines_;
  std::uint64_t size_;
  Columns columns_;
  std::set<std::string> seen_;
  std::size_t rows_checked_ = 0;
  bool is_checked_ = false;
};

class ParquetShard final : public ShardReader {
 public:
  ParquetShard(const Path& path, Columns columns)
      : reader_(load_module<ParquetModule>()->open(path)),
        names_(reader_->columns()),
        columns_(std::move(columns)) {
    require_fields(path, columns_, [&](const std::string& name) {
      return column_of(names_, name) < names_.size();
    });
  }

  std::function<ShardRows()> next() override {
    auto parquet = reader_->next();
    if (!parquet) return {};
    return [names = names_, columns = columns_, parquet = std::move(parquet)] {
      ShardRows rows{.parquet = parquet};
      for (std::size_t row = 0; row < parquet->size(); ++row) {
        rows.items.push_back(
            item_of(columns, [&](const std::string& name) -> std::optional<std::string> {
              const std::size_t column = column_of(names, name);
              if (column == names.size()) return std::nullopt;
              Cell cell = parquet->cell(row, column);
              if (name.size() > names[column].size())
                cell = json_field(cell.text, json_pointer_of(name.substr(name.find('.') + 1)));
              return cell.is_json ? std::nullopt : std::optional(std::move(cell.text));
            }));
      }
      return rows;
    };
  }

  [[nodiscard]] double fraction_read() const override { return reader_->fraction_read(); }
  [[nodiscard]] const ParquetReader* parquet() const override { return reader_.get(); }

 private:
  /// Finds the column of this name, or the one that holds this field. Gives their count for none.
  static std::size_t column_of(const std::vector<std::string>& names, const std::string& name) {
    auto found = std::ranges::find_if(
        names, [&](const auto& each) { return equal_ignoring_case(each, name); });
    if (found == names.end()) found = std::ranges::find(names, name.substr(0, name.find('.')));
    return static_cast<std::size_t>(found - names.begin());
  }

  std::unique_ptr<ParquetReader> reader_;
  std::vector<std::string> names_;
  Columns columns_;
};

class ArchiveShard final : public ShardReader {
 public:
  ArchiveShard(const Path& path, std::size_t threads) : size_(FileStamp::of(path).size) {
    if (content_extension(path) == ".wacz") {
      items_ = std::make_unique<WaczItems>(path, false);
    } else {
      items_ = std::make_unique<WarcItems>(path, false, threads);
    }
  }

  std::function<ShardRows()> next() override {
    constexpr std::size_t batch_pages = 8;
    ShardRows rows;
    for (Item item; rows.items.size() < batch_pages && items_->next(item);) {
      offset_ = item.source.value_or(Source()).offset.value_or(0);
      rows.items.push_back(std::move(item));
    }
    if (rows.items.empty()) return {};
    return [rows = std::move(rows)]() mutable { return std::move(rows); };
  }

  [[nodiscard]] double fraction_read() const override {
    return static_cast<double>(offset_) / static_cast<double>(size_ + 1);
  }

 private:
  std::unique_ptr<ItemSource> items_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
};

/// Gives where each member of an object starts, just after its brace or comma, and last where it
/// ends.
std::vector<std::size_t> member_starts(std::string_view object) {
  std::vector<std::size_t> starts;
  std::size_t depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < object.size(); ++i) {
    const char c = object[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if (c == '{' || c == '[') ++depth;
    if (depth == 1 && (c == '{' || c == ',' || c == '}')) starts.push_back(i + 1);
    if (c == '}' || c == ']') --depth;
  }
  return starts;
}

}  // namespace

std::unique_ptr<ShardReader> ShardReader::open(const Path& path, const Columns& columns,
                                               std::size_t threads) {
  if (shard_type_of(path) == ShardType::archive)
    return std::make_unique<ArchiveShard>(path, threads);
  if (shard_type_of(path) == ShardType::parquet)
    return std::make_unique<ParquetShard>(path, columns);
  return std::make_unique<JsonShard>(path, columns);
}

std::string object_of_line(std::string line) {
  if (parse(line).error() != simdjson::SUCCESS) return "{\"raw\":" + json_string(line) + '}';
  return is_utf8(line) ? std::move(line) : to_utf8(line);
}

std::string with_member(std::string object, std::string_view key, std::string_view json) {
  const std::string quoted = json_string(key);
  const auto starts = contains(object, quoted) ? member_starts(object) : std::vector<std::size_t>();
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    if (trim(std::string_view(object).substr(starts[i])).starts_with(quoted))
      return object.replace(starts[i], starts[i + 1] - starts[i] - 1,
                            quoted + ':' + std::string(json));
  }
  object.resize(object.rfind('}'));
  if (!trim(object).ends_with('{')) object += ',';
  object.append(quoted).append(":").append(json) += '}';
  return object;
}

}  // namespace webkind
