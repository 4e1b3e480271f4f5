#include "annotate/shard_writer.h"

#include <arrow/c/abi.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "annotate/earlier_record.h"
#include "annotate/shard.h"
#include "annotate/shard_files.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/json/json.h"
#include "formats/streams/decompressors.h"
#include "formats/streams/zstd_stream.h"
#include "record/record_arrow.h"
#include "record/record_json.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A page of an archive has no row yet, and its record gives one.
std::string archived_object(const Record& record) {
  const Source source = record.source.value_or(Source());
  return fmt::format(
      R"({{"id":{},"url":{},"title":{},"text":{},"date":{},"source":{{"file":{},"offset":{}}}}})",
      json_string(source.record_id), json_string(record.input),
      json_string(record.title.value_or("")),
      json_string(record.text ? std::string_view(*record.text) : ""),
      source.date.empty() ? "null" : json_string(source.date), json_string(source.file),
      source.offset.value_or(0));
}

/// The row itself stands for a record's input and, from an archive, for its title and text.
Slot layout_in_shard(const Task& task, const std::filesystem::path& input) {
  RecordShape shape = task.shape();
  shape.input = false;
  shape.main_text = shape.main_text && shard_type_of(input) != ShardType::archive;
  return layout_of(shape);
}

class JsonWriter final : public ShardWriter {
 public:
  /// Without a draft, it writes to standard output.
  JsonWriter(const DraftFile* draft, const std::string& name, Slot layout)
      : draft_(draft), layout_(std::move(layout)), is_gzip_(to_lower(name).ends_with(".gz")) {
    if (has_compression_suffix(name) && !is_gzip_) zstd_.emplace();
  }

  Delivery prepare(const ShardRows& rows, std::span<const Record* const> records) override {
    constexpr std::size_t usual_record_bytes = 1536;
    std::string lines;
    if (!rows.json.spilled) lines.reserve(rows.json.bytes + (records.size() * usual_record_bytes));
    std::string record;
    Delivery write_spilled;
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (records[i] == nullptr) continue;
      record.clear();
      append_json(record, *records[i], layout_);
      if (rows.json.spilled && i + 1 == records.size()) {
        write_spilled = [this, record, line = rows.json.spilled] { write_raw(*line, record); };
        break;
      }
      if (rows.json.lines.empty()) {
        append_with_record(
            lines, rows.parquet ? rows.parquet->json(i) : archived_object(*records[i]), record);
      } else {
        append_with_record(lines, rows.json.lines[i].text, record);
      }
      lines += '\n';
    }
    return [this, bytes = packed(std::move(lines)), write_spilled] {
      write(bytes);
      if (write_spilled) write_spilled();
    };
  }

  void finish() override {
    if (zstd_) draft_->append(zstd_->add("", true));
    // A file without any member is no gzip.
    if (is_gzip_ && FileStamp::of(draft_->path()).size == 0) write(packed(""));
  }

 private:
  /// Members of gzip can be made on any thread, while zstd has one frame.
  [[nodiscard]] std::string packed(std::string lines) const {
    return is_gzip_ ? compress(Compression::gzip, lines) : std::move(lines);
  }

  void write(const std::string& bytes) {
    if (draft_ == nullptr) {
      if (!write_all(STDOUT_FILENO, bytes)) fail_with_errno("standard output", errno);
    } else if (zstd_) {
      draft_->append(zstd_->add(bytes, false));
    } else {
      draft_->append(bytes);
    }
  }

  /// Writes the row of a line that is too long for memory, with the line as the string "raw".
  void write_raw(const TemporaryFile& line, const std::string& record) {
    write(packed(R"({"raw":")"));
    const InputFile file(line.path());
    std::string block(limits::mebibyte, '\0');
    std::string pending;
    for (bool has_more = true; has_more;) {
      const std::size_t count = file.read(block);
      has_more = count > 0;
      pending.append(block, 0, count);
      const std::size_t whole = has_more ? start_of_last_character(pending) : pending.size();
      const std::string quoted = json_string(std::string_view(pending).substr(0, whole));
      write(packed(quoted.substr(1, quoted.size() - 2)));
      pending.erase(0, whole);
    }
    write(packed(fmt::format("\",\"{}\":{}}}\n", record_field, record)));
  }

  static std::size_t start_of_last_character(std::string_view text) {
    std::size_t start = text.size() - 1;
    while (start > 0 && text.size() - start < 4 &&
           (static_cast<unsigned char>(text[start]) & 0xC0U) == 0x80)
      --start;
    return start;
  }

  const DraftFile* draft_;
  Slot layout_;
  bool is_gzip_;
  std::optional<ZstdStream> zstd_;
};

class ColumnWriter final : public ShardWriter {
 public:
  ColumnWriter(const DraftFile& draft, const std::filesystem::path& input,
               const ParquetReader* parquet, const Task& task)
      : layout_(layout_in_shard(task, input)) {
    std::string only_sample;
    std::optional<ShardLines> lines;
    if (shard_type_of(input) == ShardType::archive) {
      only_sample = archived_object({});
    } else if (parquet == nullptr) {
      // JSON Lines are read once more, since any row may bring another field.
      if (!is_regular_file(input)) fail_in(input, "only a regular file can become Parquet");
      lines.emplace(input, task.options().reading.encoding);
    }
    ShardLineBatch batch;
    std::size_t next = 0;
    const auto next_sample = [&](std::string& sample) {
      if (lines && next == batch.lines.size()) {
        batch = lines->next();
        next = 0;
      }
      if (batch.spilled)
        fail_in(input, fmt::format("line {} is longer than {} MiB, and so cannot go into Parquet",
                                   batch.lines.back().number, limits::kept_row_bytes >> 20U));
      if (next == batch.lines.size()) {
        sample = std::exchange(only_sample, {});
      } else {
        const std::string_view line = batch.lines[next++].text;
        sample = stand_in_for(line).value_or(std::string(line));
      }
      return !sample.empty();
    };
    const auto* module = load_module<ParquetModule>();
    ArrowSchema record_type{};
    export_arrow_schema(layout_, record_type);
    file_ = module->create(draft.path(), parquet, next_sample, record_type);
  }

  Delivery prepare(const ShardRows& rows, std::span<const Record* const> records) override {
    std::vector<std::string> objects(records.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (records[i] == nullptr || rows.parquet) continue;
      objects[i] = rows.json.lines.empty() ? archived_object(*records[i])
                                           : std::string(rows.json.lines[i].text);
    }
    ArrowArray answers{};
    export_arrow_array(records, layout_, answers);
    return file_->prepare(rows.parquet.get(), objects, answers, Chores::of_run());
  }

  void finish() override { file_->finish(); }

 private:
  Slot layout_;
  std::unique_ptr<ParquetWriter> file_;
};

}  // namespace

std::unique_ptr<ShardWriter> ShardWriter::open(const Shard& shard, const ParquetReader* parquet,
                                               const Task& task) {
  if (shard.draft && shard_type_of(shard.name) == ShardType::parquet)
    return std::make_unique<ColumnWriter>(*shard.draft, shard.input, parquet, task);
  return std::make_unique<JsonWriter>(shard.draft.get(), shard.draft ? shard.name : "",
                                      layout_in_shard(task, shard.input));
}

}  // namespace webkind
